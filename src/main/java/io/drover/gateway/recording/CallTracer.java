package io.drover.gateway.recording;

import io.drover.common.CallFailure;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallRequest;
import io.drover.ledger.AttemptRecord;
import io.drover.ledger.Bill;
import io.drover.ledger.CallRecord;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.propagation.Propagator;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;

/**
 * Creates a span for each call if an OTLP endpoint is set. Otherwise the caller's {@code traceparent} is passed on as
 * is.
 */
@Component
public final class CallTracer {

    /**
     * The span of one call.
     *
     * @param span null if no spans are exported
     * @param traceparent the value that providers are sent; empty if the call is not traced
     */
    public record CallSpan(@Nullable Span span, String traceparent) {
        public void end(Call call) {
            if (span != null) {
                endSpan(span, call);
            }
        }
    }

    private final @Nullable Propagator propagator;

    CallTracer(ObjectProvider<SpanExporter> exporters, ObjectProvider<Propagator> propagator) {
        this.propagator = exporters.stream().findAny().isPresent() ? propagator.getIfAvailable() : null;
    }

    /** Starts the span of a call. */
    public CallSpan start(CallRequest request) {
        if (propagator == null) {
            return new CallSpan(null, request.headers().traceparent());
        }
        Span span = propagator
                .extract(request.http().getHeaders(), HttpHeaders::getFirst)
                .kind(Span.Kind.SERVER)
                .name("drover.call")
                .start();
        return new CallSpan(
                span,
                "00-%s-%s-%s"
                        .formatted(
                                span.context().traceId(),
                                span.context().spanId(),
                                Boolean.TRUE.equals(span.context().sampled()) ? "01" : "00"));
    }

    private static void endSpan(Span span, Call call) {
        CallRecord record = CallRecordMapper.of(call);
        Bill bill = record.bill();
        span.tag("drover.call_id", record.id())
                .tag("drover.key", record.caller().key())
                .tag("drover.outcome", record.outcome())
                .tag("gen_ai.request.model", record.route().model())
                .tag("gen_ai.provider.name", record.route().provider())
                .tag("gen_ai.usage.input_tokens", bill.usage().totalInput())
                .tag("gen_ai.usage.output_tokens", bill.usage().output());
        if (bill.usd() != null) {
            span.tag("drover.cost_usd", bill.usd().doubleValue());
        }
        for (AttemptRecord attempt : record.attempts()) {
            span.event(
                    attempt.model() + "@" + attempt.provider() + " " + attempt.outcome(),
                    record.startedAt() + attempt.startMs() + attempt.latencyMs(),
                    TimeUnit.MILLISECONDS);
        }
        CallFailure failure = call.response().failure();
        if (failure != null && record.status() >= 500) {
            // The span gets a new failure, because the original's message may quote a prompt.
            span.error(failure.kind().because(record.outcome()));
        }
        span.end();
    }
}
