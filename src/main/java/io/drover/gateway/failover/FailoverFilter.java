package io.drover.gateway.failover;

import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallExchange;
import io.drover.resilience.DeploymentRegistry;
import java.time.Clock;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Runs the rest of the chain once for each attempt, until an attempt has content or the failover policy gives up. */
@Component
public final class FailoverFilter implements GatewayFilter {
    private final DeploymentRegistry deployments;
    private final BudgetWaitScheduler budgetWaitScheduler;
    private final Clock clock;

    FailoverFilter(DeploymentRegistry deployments, BudgetWaitScheduler budgetWaitScheduler, Clock clock) {
        this.budgetWaitScheduler = budgetWaitScheduler;
        this.deployments = deployments;
        this.clock = clock;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        Call call = CallExchange.callIn(exchange);
        return Mono.create(answered ->
                new FailoverRunner(call, chain, deployments, budgetWaitScheduler.newWait(call), clock, answered).run());
    }
}
