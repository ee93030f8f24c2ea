package io.drover.gateway.recording;

import io.drover.common.CallFailure;
import io.drover.gateway.call.Call;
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

/** A span for each call, when an OTLP endpoint is set. Without one, the caller's {@code traceparent} passes as it is. */
@Component
public final class CallTracer {
    private final @Nullable Propagator propagator;

    CallTracer(ObjectProvider<SpanExporter> exporters, ObjectProvider<Propagator> propagator) {
        this.propagator = exporters.stream().findAny().isPresent() ? propagator.getIfAvailable() : null;
    }

    public void begin(Call call) {
        if (propagator == null) {
            return;
        }
        Span span = propagator
                .extract(call.getRequest().getHeaders(), HttpHeaders::getFirst)
                .kind(Span.Kind.SERVER)
                .name("drover.call")
                .start();
        call.traceparent("00-%s-%s-%s"
                .formatted(
                        span.context().traceId(),
                        span.context().spanId(),
                        Boolean.TRUE.equals(span.context().sampled()) ? "01" : "00"));
        call.onRelease(() -> end(span, call));
    }

    private static void end(Span span, Call call) {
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
        CallFailure failure = call.failure();
        if (failure != null && record.status() >= 500) {
            // Not the failure itself, whose message may quote a prompt.
            span.error(failure.kind().because(record.outcome()));
        }
        span.end();
    }
}
