package io.drover.gateway;

import static java.util.Objects.requireNonNull;

import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.Call;
import io.drover.routing.Auto;
import io.drover.routing.Choice;
import io.drover.routing.Demand;
import io.drover.routing.Plan;
import io.drover.routing.Planner;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Asks the planner where the call may go. */
@Component
final class PlanTargets implements CallFilter {
    private final Planner planner;
    private final Auto auto;

    PlanTargets(Planner planner, Auto auto) {
        this.planner = planner;
        this.auto = auto;
    }

    @Override
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        Demand demand = Demands.of(
                call.endpoint().operation(),
                call.outline(),
                call.body(),
                call.headers(),
                call.keys(),
                call.hasBudget());
        Plan plan = planner.plan(call.snapshot(), demand);
        call.plan(plan, demand.wishes().priority());
        Choice choice = plan.choice();
        if (choice != null) {
            call.replyHeaders().put(Call.TASK_HEADER, choice.task().label());
            String caller = demand.caller();
            call.onRelease(() -> remember(call, choice, caller));
        }
        return chain.filter(call);
    }

    private void remember(Call call, Choice choice, String caller) {
        Attempt winner = call.winner();
        if (winner != null && !call.isFree()) {
            auto.answered(
                    choice,
                    caller,
                    winner.target().model(),
                    requireNonNull(winner.watch()).storedId());
        }
    }
}
