package io.drover.gateway.body;

import io.drover.common.CallFailure;
import io.drover.config.LiveConfig;
import io.drover.limits.MemoryBudget;
import io.netty.channel.Channel;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.stereotype.Component;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;

/** Limits the memory taken by the large replies of controllers, which stay in memory until they have been read. */
@Component
public final class ControllerReplyMemoryLimiter {
    private final MemoryBudget budget;
    private final LiveConfig config;

    ControllerReplyMemoryLimiter(HeapBudgets heapBudgets, LiveConfig config) {
        this.budget = heapBudgets.requests();
        this.config = config;
    }

    /**
     * Charges a reply to a key until the caller has read it.
     *
     * @throws CallFailure if there is not enough memory for a reply of this size
     */
    public void admit(ServerHttpRequest request, String keyId, long bytes) {
        MemoryBudget.Hold hold = budget.open(keyId);
        // A reply that is larger than the key's share is still admitted if the key holds nothing else.
        if (!hold.tryResize(Math.min(bytes, budget.bounds().perKeyBytes()), 0)) {
            throw budget.refusal();
        }
        holdUntilRead(request, hold);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void holdUntilRead(ServerHttpRequest request, MemoryBudget.Hold hold) {
        Connection connection = ServerHttpRequestDecorator.getNativeRequest(request);
        Disposable.Swap deadline = Disposables.swap();
        connection
                .onTerminate()
                .doFinally(signal -> {
                    deadline.dispose();
                    hold.close();
                })
                .onErrorComplete()
                .subscribe();
        Channel channel = connection.channel();
        deadline.update(Mono.delay(config.current().resilience().idleTimeout()).subscribe(tick -> channel.close()));
    }
}
