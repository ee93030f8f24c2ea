package io.drover.gateway;

import io.drover.catalog.LiveConfig;
import io.drover.catalog.Settings;
import io.drover.gateway.call.Call;
import io.drover.limits.ByteBudget;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.Function;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Reads request bodies, within the bounds on the size of each and on all of them together. */
@Component
public final class Uploads {
    private final ByteBudget inFlight = new ByteBudget();
    private final LiveConfig config;

    Uploads(LiveConfig config, MeterRegistry meters) {
        this.config = config;
        Gauge.builder("drover.request.bytes.in.flight", inFlight::held)
                .description("Request bodies, exports and batch results held in memory")
                .register(meters);
    }

    /** For a controller. The bytes count as held by the key until {@code use} is done with them. */
    public <T> Mono<T> read(ServerHttpRequest request, String keyId, Function<byte[], Mono<T>> use) {
        return read(request, Long.MAX_VALUE, use);
    }

    /** For a route that takes less than max-request-size. */
    public <T> Mono<T> read(ServerHttpRequest request, long mostBytes, Function<byte[], Mono<T>> use) {
        return Mono.using(
                () -> new Upload(request, config.current().settings(), mostBytes, inFlight),
                upload -> upload.bytes().flatMap(use),
                Upload::release);
    }

    Upload open(ServerHttpRequest request, Settings settings) {
        return new Upload(request, settings, Long.MAX_VALUE, inFlight);
    }

    /** Counts more bytes as part of the call's body. */
    void hold(Call call, long bytes) {
        Upload.hold(inFlight, bytes, call.snapshot().settings());
        call.onBodyDropped(() -> inFlight.release(bytes));
    }

    ByteBudget inFlight() {
        return inFlight;
    }
}
