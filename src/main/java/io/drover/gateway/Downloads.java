package io.drover.gateway;

import io.drover.catalog.LiveConfig;
import io.drover.conversation.CallFailure;
import io.drover.gateway.heap.HeapBudgets;
import io.drover.limits.ByteBudget;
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
public final class Downloads {
    private final ByteBudget budget;
    private final LiveConfig config;

    Downloads(HeapBudgets budgets, LiveConfig config) {
        this.budget = budgets.requests();
        this.config = config;
    }

    /** @throws CallFailure if there is no room for a reply of this size */
    public void admit(ServerHttpRequest request, String keyId, long bytes) {
        ByteBudget.Hold hold = budget.open(keyId);
        // One that is larger than the key's share can still go alone.
        if (!hold.tryResize(Math.min(bytes, budget.bounds().share()), 0)) {
            throw budget.refusal();
        }
        untilRead(request, hold);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void untilRead(ServerHttpRequest request, ByteBudget.Hold hold) {
        Connection exchange = ServerHttpRequestDecorator.getNativeRequest(request);
        Disposable.Swap deadline = Disposables.swap();
        exchange.onTerminate()
                .doFinally(signal -> {
                    deadline.dispose();
                    hold.close();
                })
                .onErrorComplete()
                .subscribe();
        Channel channel = exchange.channel();
        deadline.update(Mono.delay(config.current().resilience().idleTimeout()).subscribe(late -> channel.close()));
    }
}
