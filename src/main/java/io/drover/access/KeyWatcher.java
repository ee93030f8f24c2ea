package io.drover.access;

import io.drover.common.FailureKind;
import io.drover.config.LiveConfig;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Ends a stream of MCP messages once its caller could no longer open it. */
@Component
public final class KeyWatcher {

    private static final Duration CHECK_INTERVAL = Duration.ofMillis(500);

    private final RequestAuthenticator authenticator;
    private final LiveConfig config;

    KeyWatcher(RequestAuthenticator authenticator, LiveConfig config) {
        this.authenticator = authenticator;
        this.config = config;
    }

    /**
     * Relays a stream until the request's key is revoked or expires, its owner is disabled, or it loses the access that
     * the stream needs. The stream is then cancelled, and the result fails with a {@link CallFailure}.
     */
    public <T> Flux<T> whileAccepted(ServerHttpRequest request, Predicate<McpAccess> isAllowed, Flux<T> stream) {
        return Flux.defer(() -> {
            AtomicReference<Throwable> refusal = new AtomicReference<>();
            // The check must emit and not fail, because takeUntilOther does not cancel the stream on an error.
            Mono<Void> refused = Flux.interval(CHECK_INTERVAL)
                    .doOnNext(tick -> requireAllowed(request, isAllowed))
                    .doOnError(refusal::set)
                    .onErrorComplete()
                    .then();
            return stream.takeUntilOther(refused.thenReturn(true))
                    .concatWith(Mono.fromSupplier(refusal::get).flatMap(Mono::error));
        });
    }

    private void requireAllowed(ServerHttpRequest request, Predicate<McpAccess> isAllowed) {
        if (!isAllowed.test(McpAccess.of(authenticator.authenticate(request), config.current()))) {
            throw FailureKind.FORBIDDEN.because("This key may no longer use that MCP server or tool.");
        }
    }
}
