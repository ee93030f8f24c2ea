package io.drover.gateway.recording;

import io.drover.capture.CallContent;
import io.drover.common.Operation;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFailureMapper;
import io.drover.gateway.call.CallRequest;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.propagation.Propagator;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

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
            if (span == null) {
                return;
            }
            SpanAttributes.describe(call, span);
            if (call.isCaptured() && call.endpoint().operation() == Operation.GENERATE) {
                endWithContent(span, call.content());
            } else {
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

    /** The span is exported once its content has been captured, but it ends at the time when the call did. */
    private static void endWithContent(Span span, Mono<CallContent> content) {
        long endMicros = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
        // Content that is ready by now is emitted on the subscribing thread, which must not be the event loop.
        content.subscribeOn(Schedulers.boundedElastic())
                .doOnNext(captured -> SpanContent.describe(captured, span))
                .doFinally(signal -> span.end(endMicros, TimeUnit.MICROSECONDS))
                .subscribe(null, CallFailureMapper::log);
    }
}
