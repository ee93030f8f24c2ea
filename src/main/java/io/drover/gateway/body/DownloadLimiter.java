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

/** Bounds a controller's large replies, which stay in memory until their callers have read them. */
@Component
public final class DownloadLimiter {
    private final MemoryBudget budget;
    private final LiveConfig config;

    DownloadLimiter(HeapBudgets heapBudgets, LiveConfig config) {
        this.budget = heapBudgets.requests();
        this.config = config;
    }

    /** @throws CallFailure if there is no room for a reply of this size */
    public void admit(ServerHttpRequest request, String keyId, long bytes) {
        MemoryBudget.Hold hold = budget.open(keyId);
        // One that is larger than the key's share can still go alone.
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
