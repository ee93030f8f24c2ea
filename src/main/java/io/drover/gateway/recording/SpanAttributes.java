package io.drover.gateway.recording;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.conversation.Usage;
import io.drover.dialect.Endpoint;
import io.drover.dialect.ReplyScanner;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.StorableText;
import io.drover.ledger.AttemptRecord;
import io.drover.ledger.Bill;
import io.drover.ledger.CallRecord;
import io.drover.provider.Provider;
import io.micrometer.tracing.Span;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** Describes a call that has ended in the terms of OpenTelemetry's GenAI conventions, without its content. */
final class SpanAttributes {

    private SpanAttributes() {}

    static void describe(Call call, Span span) {
        CallRecord record = CallRecordMapper.of(call);
        String operation = operationOf(call.endpoint());
        span.name((operation + " " + record.route().model()).strip())
                .tag("gen_ai.operation.name", operation)
                .tag("gen_ai.request.stream", record.route().stream())
                .tag("drover.call_id", record.id())
                .tag("drover.key", record.caller().key())
                .tag("drover.outcome", record.outcome());
        tagIfKnown(span, "gen_ai.request.model", record.route().model());
        tagIfKnown(span, "gen_ai.tool.name", record.tool());
        tagIfKnown(span, "gen_ai.conversation.id", record.caller().session());
        tagIfKnown(span, "drover.requested_model", record.requestedModel());
        tagIfKnown(span, "drover.team", record.caller().team());
        tagIfKnown(span, "drover.cache", record.route().cache());
        call.attempts().sent().stream()
                .map(attempt -> attempt.target().provider())
                .filter(provider -> provider.name().equals(record.route().provider()))
                .findAny()
                .ifPresent(provider -> describeProvider(provider, span));
        describeResponse(call, record, span);
        describeBill(record.bill(), span);
        for (AttemptRecord attempt : record.attempts()) {
            span.event(
                    attempt.model() + "@" + attempt.provider() + " " + attempt.outcome(),
                    record.startedAt() + attempt.startMs() + attempt.latencyMs(),
                    TimeUnit.MILLISECONDS);
        }
        CallFailure failure = call.response().failure();
        if (failure != null && failure.kind() != FailureKind.CANCELLED) {
            // The span gets a new failure, because the original's message may quote a prompt.
            span.tag("error.type", record.outcome()).error(failure.kind().because(record.outcome()));
        }
    }

    private static String operationOf(Endpoint endpoint) {
        return switch (endpoint.operation()) {
            case GENERATE -> endpoint.dialect() == Dialect.GEMINI ? "generate_content" : "chat";
            case EMBED, EMBED_BATCH -> "embeddings";
            case COMPLETE -> "text_completion";
            case CALL_TOOL -> "execute_tool";
            default -> endpoint.operation().name().toLowerCase(Locale.ROOT);
        };
    }

    private static void describeProvider(Provider provider, Span span) {
        span.tag("gen_ai.provider.name", conventionalNameOf(provider)).tag("drover.provider", provider.name());
        URI server = URI.create(provider.address().baseUrl());
        if (server.getHost() != null) {
            int defaultPort = provider.connection().tls() ? 443 : 80;
            span.tag("server.address", server.getHost())
                    .tag("server.port", server.getPort() < 0 ? defaultPort : server.getPort());
        }
    }

    private static String conventionalNameOf(Provider provider) {
        return switch (provider.knownType()) {
            case AZURE_OPENAI -> "azure.ai.openai";
            case AZURE_ANTHROPIC -> "azure.ai.inference";
            case BEDROCK -> "aws.bedrock";
            case GEMINI -> "gcp.gemini";
            case VERTEX -> "gcp.vertex_ai";
            case MISTRAL -> "mistral_ai";
            case MOONSHOT -> "moonshot_ai";
            case XAI -> "x_ai";
            case OPENAI_COMPATIBLE -> provider.name();
            default -> provider.knownType().label();
        };
    }

    private static void describeResponse(Call call, CallRecord record, Span span) {
        Attempt winner = call.attempts().winner();
        if (winner != null) {
            ReplyScanner reply = winner.progress().scanner();
            tagIfKnown(span, "gen_ai.response.id", StorableText.of(reply.responseId()));
            tagIfKnown(span, "gen_ai.response.model", StorableText.of(reply.model()));
        }
        if (!record.finishReason().isEmpty()) {
            span.tagOfStrings("gen_ai.response.finish_reasons", List.of(record.finishReason()));
        }
        if (call.response().firstContentNanos() > 0) {
            span.tag("gen_ai.response.time_to_first_chunk", call.response().firstContentNanos() / 1e9);
        }
    }

    /** Each count has one name only, because Langfuse adds up every {@code gen_ai.usage} name that it does not know. */
    private static void describeBill(Bill bill, Span span) {
        Usage usage = bill.usage();
        span.tag("gen_ai.usage.input_tokens", usage.totalInput()).tag("gen_ai.usage.output_tokens", usage.output());
        if (usage.cacheRead() > 0) {
            span.tag("gen_ai.usage.cache_read.input_tokens", usage.cacheRead());
        }
        if (usage.totalCacheWrites() > 0) {
            span.tag("gen_ai.usage.cache_write.input_tokens", usage.totalCacheWrites());
        }
        if (bill.usd() != null) {
            // Langfuse shows the second in place of a cost from its own prices.
            span.tag("drover.cost_usd", bill.usd().doubleValue())
                    .tag("gen_ai.usage.cost", bill.usd().doubleValue());
        }
    }

    private static void tagIfKnown(Span span, String name, String value) {
        if (!value.isEmpty()) {
            span.tag(name, value);
        }
    }
}
