package io.drover.gateway.recording;

import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallRequest;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.propagation.Propagator;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;

/**
 * Creates a span for each call if an OTLP endpoint is set. Otherwise the caller's {@code traceparent} is passed on as
 * is. The one span covers all of the call's attempts, because back ends add up the tokens of a trace's spans.
 */
@Component
public final class CallTracer {

    /**
     * The span of one call.
     *
     * @param span null if the call is not sampled, or no spans are exported
     * @param traceparent the value that providers are sent; empty if the call is not traced
     */
    public record CallSpan(@Nullable Span span, String traceparent) {
        public void end(Call call) {
            if (span != null) {
                SpanAttributes.describe(call, span);
                span.end();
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
                .kind(Span.Kind.CLIENT)
                .start();
        boolean sampled = Boolean.TRUE.equals(span.context().sampled());
        return new CallSpan(
                sampled ? span : null,
                "00-%s-%s-%s".formatted(span.context().traceId(), span.context().spanId(), sampled ? "01" : "00"));
    }
}
