package io.drover.gateway;

import io.drover.gateway.call.Attempt;
import io.drover.gateway.heap.HeapBudgets;
import io.drover.gateway.upstream.ProviderClients;
import io.drover.gateway.upstream.Relay;
import java.time.Clock;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Ends the chain: calls the provider, and completes once the reply has content. */
@Component
final class Forward implements AttemptFilter {
    private final ProviderClients clients;
    private final Clock clock;
    private final HeapBudgets budgets;

    Forward(ProviderClients clients, Clock clock, HeapBudgets budgets) {
        this.budgets = budgets;
        this.clients = clients;
        this.clock = clock;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, GatewayFilterChain chain) {
        return Mono.create(ready -> new Relay(attempt, ready, clock, budgets)
                .begin(clients.clientFor(
                        attempt.target().provider(), attempt.call().channel().eventLoop(), attempt.reconnects())));
    }
}
