package io.drover.gateway;

import io.drover.conversation.Failure;
import io.drover.dialect.RequestScanner;
import io.drover.gateway.call.Call;
import io.drover.limits.ByteBudget;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Copies the body to the heap, within the bounds on its size and on all bodies together, and outlines it. */
@Component
final class ReadCall implements CallFilter {
    private final ByteBudget inFlight = new ByteBudget();

    ReadCall(MeterRegistry meters) {
        Gauge.builder("drover.request.bytes.in.flight", inFlight::held)
                .description("Request bodies held in memory")
                .register(meters);
    }

    @Override
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        String encoding = call.getRequest().getHeaders().getFirst(HttpHeaders.CONTENT_ENCODING);
        if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
            throw Failure.BAD_REQUEST.because(
                    "Compressed request bodies are not read. Send it without Content-Encoding.");
        }
        return new Upload(call, inFlight).bytes().flatMap(body -> {
            call.read(RequestScanner.withoutBom(body));
            return chain.filter(call);
        });
    }
}
