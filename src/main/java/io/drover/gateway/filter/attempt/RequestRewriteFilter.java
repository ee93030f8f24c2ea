package io.drover.gateway.filter.attempt;

import static java.util.Objects.requireNonNullElse;

import io.drover.cache.ReasoningStateCache;
import io.drover.common.BodyForm;
import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.conversation.RequestDefaults;
import io.drover.dialect.Endpoint;
import io.drover.dialect.codec.DroppedFields;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.embeddings.EmbeddingsFormat;
import io.drover.dialect.embeddings.EmbeddingsTranslation;
import io.drover.dialect.responses.SummaryCompaction;
import io.drover.dialect.scan.BodyPatcher;
import io.drover.dialect.scan.RequestScanner;
import io.drover.dialect.scan.RequestSummary;
import io.drover.dialect.translation.RequestDefaultsWriter;
import io.drover.dialect.translation.Translation;
import io.drover.gateway.body.ParseMemoryBudget;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptFilter;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.ProviderRequest;
import io.drover.model.Deployment;
import io.drover.model.RequestSettings;
import io.drover.provider.spi.ProviderRoute;
import io.drover.resilience.Target;
import java.nio.ByteBuffer;
import java.util.List;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds the request for the provider. If the provider speaks the caller's dialect, it gets the caller's bytes with its
 * own name for the model spliced in. Otherwise the request is translated, and the reply is translated back.
 */
@Component
public final class RequestRewriteFilter implements AttemptFilter {
    private final ReasoningStateCache reasoningState;
    private final ParseMemoryBudget parseMemory;

    RequestRewriteFilter(ReasoningStateCache reasoningState, ParseMemoryBudget parseMemory) {
        this.parseMemory = parseMemory;
        this.reasoningState = reasoningState;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, Mono<Void> next) {
        TargetProfile profile = profileOf(attempt);
        try {
            rewrite(attempt, profile);
        } catch (CallFailure failure) {
            throw namingModel(failure, attempt);
        }

        // Refused reasoning state is left out for one retry. A second refusal has another cause, and is not retried.
        return profile.reasoningStateRejected()
                ? next.onErrorMap(CallFailure.class, RequestRewriteFilter::toNonRetryable)
                : next;
    }

    /** Completes the reason why a request is inexpressible to a sentence. Any other failure is returned as it is. */
    static CallFailure namingModel(CallFailure failure, Attempt attempt) {
        return failure.kind() != FailureKind.INEXPRESSIBLE
                ? failure
                : failure.mapText(reason -> "The model %s cannot take this request: %s."
                        .formatted(attempt.target().model().name(), reason));
    }

    /** Sets the attempt's request, and the translator of its reply. */
    private void rewrite(Attempt attempt, TargetProfile profile) {
        Call call = attempt.call();
        Endpoint endpoint = endpointOf(attempt);
        Operation operation = endpoint.operation();
        Deployment deployment = attempt.target().deployment();

        ProviderApi api =
                deployment.apiFor(endpoint.dialect(), operation, call.summary().hasTools());
        if (!deployment.provider().adapter().offers(operation) || (call.isFree() && !api.countsTokens())) {
            throw FailureKind.INEXPRESSIBLE.because("its provider has no such route");
        }
        Dialect dialect = api.dialect();
        if (operation.isEmbedding()) {
            rewriteEmbeddings(attempt, profile, api);
            return;
        }
        RequestSettings settings = deployment.requestSettings();
        BodyForm form = call.summary().form();
        byte[] request = dialect == call.endpoint().dialect()
                ? call.body().bytesFor(attempt.target())
                : call.body().bytes();
        List<ObjectNode> keptByCompaction = null;
        if (operation != call.endpoint().operation()) {
            try (RequestEdit edit = new RequestEdit(attempt, request, parseMemory)) {
                keptByCompaction = SummaryCompaction.toSummaryRequest(
                        edit.body(), call.summary().hasTools());
                request = edit.finish();
            }
        }
        boolean fits = !attempt.target().namedByCaller()
                || requireNonNullElse(settings.fit(), call.snapshot().settings().fit());
        if (operation == Operation.GENERATE && !settings.defaults().equals(RequestDefaults.NONE)) {
            try (RequestEdit edit = new RequestEdit(attempt, request, parseMemory)) {
                fits |= new RequestDefaultsWriter(edit.body(), form.dialectOn(endpoint.dialect()), dialect, profile)
                        .write(settings.defaults());
                request = edit.finish();
            }
        }
        if (dialect == endpoint.dialect() && form == BodyForm.STANDARD) {
            setPatchedRequest(attempt, profile, api, adaptWithinDialect(attempt, request, profile, fits));
        } else {
            translate(attempt, request, profile, api);
        }
        if (operation == Operation.COUNT_TOKENS) {
            attempt.setTranslator(new TokenCountReplyTranslator(endpoint.dialect(), dialect == endpoint.dialect()));
        } else if (keptByCompaction != null) {
            attempt.setTranslator(new CompactionReplyTranslator(attempt.translator(), keptByCompaction, parseMemory));
        }
    }

    /** Returns what the attempt asks for, which is a summary in place of a compaction that its provider has no route for. */
    private static Endpoint endpointOf(Attempt attempt) {
        Endpoint asked = attempt.call().endpoint();
        return asked.operation() == Operation.COMPACT
                        && !attempt.target().deployment().compactsResponses()
                ? new Endpoint(asked.dialect(), Operation.GENERATE, asked.model(), false)
                : asked;
    }

    private void translate(Attempt attempt, byte[] request, TargetProfile profile, ProviderApi api) {
        Call call = attempt.call();
        Endpoint endpoint = endpointOf(attempt);
        Operation operation = endpoint.operation();
        Dialect dialect = api.dialect();
        ParseMemoryBudget.Hold memory = parseMemory.reserveFor(attempt, request);
        Translation translation = new Translation(
                endpoint.dialect(),
                request,
                dialect,
                profile,
                call.summary().includeUsageEdit() == null,
                reasoningState.storeFor(call.caller().keys()));
        byte[] body = translation.takeRequest(operation);
        // The translation keeps the names of renamed tools, which are charged with the reply once that has begun.
        memory.shrinkTo(call.caller().keyId(), body.length + translation.retainedBytes());
        setTranslatedRequest(
                attempt,
                profile,
                new ProviderRoute(api, operation, profile.model(), profile.stream()),
                body,
                RequestScanner.scan(new Endpoint(dialect, operation, profile.model(), profile.stream()), body));
        attempt.setTranslator(new DialectReplyTranslator(translation, attempt, parseMemory));
    }

    private void rewriteEmbeddings(Attempt attempt, TargetProfile profile, ProviderApi api) {
        Call call = attempt.call();
        byte[] request = call.body().bytes();
        EmbeddingsFormat format = attempt.target().provider().adapter().embeddingsFormat(profile.model());
        if (format == EmbeddingsFormat.of(call.endpoint().dialect())) {
            setPatchedRequest(attempt, profile, api, request);
            return;
        }
        ParseMemoryBudget.Hold memory = parseMemory.reserveFor(attempt, request);
        EmbeddingsTranslation translation =
                new EmbeddingsTranslation(call.endpoint(), request, format, profile.model(), profile.dropped());
        byte[] body = translation.providerRequest();
        memory.shrinkTo(call.caller().keyId(), body.length);
        // The texts are the same in any format, so the caller's summary holds for this request.
        setTranslatedRequest(
                attempt,
                profile,
                new ProviderRoute(api, Operation.EMBED_BATCH, profile.model(), false),
                body,
                call.summary());
        attempt.setTranslator(new EmbeddingsReplyTranslator(translation, attempt, parseMemory));
    }

    /** @param fits whether to drop what the model would refuse */
    private byte[] adaptWithinDialect(Attempt attempt, byte[] request, TargetProfile profile, boolean fits) {
        Call call = attempt.call();
        if (!fits && !call.summary().hasForeignState() && !profile.reasoningStateRejected()) {
            return request;
        }
        ParseMemoryBudget.Hold memory = parseMemory.reserveFor(attempt, request);
        byte[] body = Translation.adaptWithinDialect(call.endpoint().dialect(), request, profile, !fits);
        memory.shrinkTo(call.caller().keyId(), body.length);
        return body;
    }

    /** Sets a request in the caller's dialect, with the provider's name for the model spliced in. */
    private static void setPatchedRequest(Attempt attempt, TargetProfile profile, ProviderApi api, byte[] body) {
        Call call = attempt.call();
        Endpoint endpoint = endpointOf(attempt);
        RequestSummary summary = body == call.body().bytes() ? call.summary() : RequestScanner.scan(endpoint, body);
        ProviderRoute route = new ProviderRoute(api, endpoint.operation(), profile.model(), summary.stream());
        String url = attempt.target().provider().url(route);
        // Only Anthropic's own paths take this parameter.
        boolean beta = url.contains("/v1/messages")
                && call.request().http().getQueryParams().containsKey("beta");
        attempt.setRequest(new ProviderRequest(
                route,
                beta ? url + "?beta=true" : url,
                BodyPatcher.forProvider(body, summary, endpoint.dialect(), profile.model()),
                summary,
                summary.includeUsageEdit() != null,
                profile.dropped()));
    }

    private static void setTranslatedRequest(
            Attempt attempt, TargetProfile profile, ProviderRoute route, byte[] body, RequestSummary summary) {
        attempt.setRequest(new ProviderRequest(
                route,
                attempt.target().provider().url(route),
                List.of(ByteBuffer.wrap(body)),
                summary,
                false,
                profile.dropped()));
    }

    private static TargetProfile profileOf(Attempt attempt) {
        Call call = attempt.call();
        Target target = attempt.target();
        Deployment deployment = target.deployment();
        boolean stateRefused = call.attempts().sent().stream()
                .anyMatch(earlier -> earlier.failedWith(kind -> kind == FailureKind.STATE_REFUSED)
                        && earlier.target().sharesDeploymentWith(target));
        return new TargetProfile(
                deployment.upstreamModel(),
                deployment.reasoningIssuerId(),
                deployment.capabilities(),
                deployment.metadata().maxOutputTokens(),
                call.summary().stream(),
                stateRefused,
                call.snapshot().settings().maxReplySize().toBytes(),
                new DroppedFields());
    }

    private static CallFailure toNonRetryable(CallFailure failure) {
        return failure.kind() == FailureKind.STATE_REFUSED
                ? new CallFailure(FailureKind.BAD_REQUEST, failure.getMessage(), null, failure.providerResponse())
                : failure;
    }
}
