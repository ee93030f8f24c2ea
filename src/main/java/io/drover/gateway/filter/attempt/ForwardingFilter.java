package io.drover.gateway.filter.attempt;

import io.drover.gateway.body.HeapBudgets;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptFilter;
import io.drover.gateway.upstream.ProviderClients;
import io.drover.gateway.upstream.ProviderExchange;
import java.time.Clock;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Sends the request to the provider, and completes once the reply has content. This is the last filter in the chain.
 */
@Component
public final class ForwardingFilter implements AttemptFilter {
    private final ProviderClients clients;
    private final Clock clock;
    private final HeapBudgets heapBudgets;

    ForwardingFilter(ProviderClients clients, Clock clock, HeapBudgets heapBudgets) {
        this.heapBudgets = heapBudgets;
        this.clients = clients;
        this.clock = clock;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, Mono<Void> next) {
        return Mono.create(ready -> new ProviderExchange(attempt, ready, clock, heapBudgets)
                .start(clients.clientFor(
                        attempt.target().provider(),
                        attempt.call().scope().eventLoop(),
                        attempt.needsNewConnection())));
    }
}
