package io.drover.gateway;

import io.drover.dialect.RequestOutline;
import io.drover.gateway.call.Call;
import io.drover.routing.Demand;
import io.drover.routing.Planner;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Asks the planner where the call may go. */
@Component
final class PlanTargets implements CallFilter {
    private final Planner planner;

    PlanTargets(Planner planner) {
        this.planner = planner;
    }

    @Override
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        RequestOutline request = call.outline();
        String session = call.session();
        Demand demand = new Demand(
                request.model(),
                call.endpoint().operation(),
                request.stream(),
                request.inputTokens(),
                request.modalities(),
                call.headers().fallbacks(),
                session.isEmpty() ? null : session,
                request.continues(),
                call.key()::allowsModel,
                call.key()::allowsProvider,
                call.hasBudget());
        int priority = Math.max(call.headers().priority(), call.key().terms().bestPriority());
        call.plan(planner.plan(call.snapshot(), demand), priority);
        return chain.filter(call);
    }
}
