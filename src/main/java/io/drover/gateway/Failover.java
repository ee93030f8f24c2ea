package io.drover.gateway;

import io.drover.gateway.call.Call;
import io.drover.resilience.Fleet;
import java.time.Clock;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Runs the rest of the chain once for each attempt, until one has content or the itinerary gives up. */
@Component
final class Failover implements CallFilter {
    private final Fleet fleet;
    private final BudgetWaits budgetWaits;
    private final Clock clock;

    Failover(Fleet fleet, BudgetWaits budgetWaits, Clock clock) {
        this.budgetWaits = budgetWaits;
        this.fleet = fleet;
        this.clock = clock;
    }

    @Override
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        return Mono.create(answered -> new Pursuit(call, chain, fleet, budgetWaits.of(call), clock, answered).begin());
    }
}
