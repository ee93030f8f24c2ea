package io.drover.api;

import io.drover.access.ClientKey;
import io.drover.access.KeyRateLimiter;
import io.drover.config.LiveConfig;
import io.drover.gateway.call.RequestChannels;
import io.drover.limits.LimitDecision;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Applies the limits of a key and its team to a request that a controller serves. The request
 * counts as a call that uses no tokens.
 */
@Component
public final class ControllerRateLimiter {
    private final KeyRateLimiter limits;
    private final LiveConfig config;

    ControllerRateLimiter(KeyRateLimiter limits, LiveConfig config) {
        this.limits = limits;
        this.config = config;
    }

    /**
     * Starts {@code work} on the request's event loop if one of the keys is within its limits, and
     * holds that key's concurrency slot until the work ends.
     */
    public <T> Mono<T> runWithinLimits(ServerHttpRequest request, List<ClientKey> keys, Supplier<Mono<T>> work) {
        Executor loop = RequestChannels.of(request).eventLoop();
        return Mono.defer(() -> {
            // Redis may grant the slot after the caller has disconnected, so the result is cached
            // for the release below.
            Mono<LimitDecision.Lease> granted = admitAny(keys).cache();
            return granted.publishOn(Schedulers.fromExecutor(loop))
                    .flatMap(lease -> Mono.defer(work).doOnTerminate(() -> lease.release(0)))
                    .doOnCancel(() -> granted.onErrorComplete().subscribe(lease -> lease.release(0)));
        });
    }

    private Mono<LimitDecision.Lease> admitAny(List<ClientKey> keys) {
        return limits.admit(keys.get(0).payers(config.current().access()), 0, KeyRateLimiter.Scope.ALL)
                .onErrorResume(refusal -> keys.size() > 1, refusal -> admitAny(keys.subList(1, keys.size())));
    }
}
