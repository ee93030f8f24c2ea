package io.drover.gateway;

import static java.util.Objects.requireNonNull;

import io.drover.access.Budgets;
import io.drover.conversation.Failure;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.Call;
import io.drover.resilience.Target;
import io.drover.routing.Auto;
import io.drover.routing.Choice;
import io.drover.routing.Demand;
import io.drover.routing.Plan;
import io.drover.routing.Planner;
import java.util.List;
import java.util.function.Predicate;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Asks the planner where the call may go. */
@Component
final class PlanTargets implements CallFilter {
    private final Planner planner;
    private final Auto auto;
    private final Budgets budgets;

    PlanTargets(Planner planner, Auto auto, Budgets budgets) {
        this.budgets = budgets;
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
                call.isFree() ? List.of() : call.payers());
        Plan plan = affordable(planner.plan(call.snapshot(), demand), call);
        call.plan(plan, demand.wishes().priority());
        Choice choice = plan.choice();
        if (choice != null) {
            call.replyHeaders().put(Call.TASK_HEADER, choice.task().label());
            String caller = demand.caller();
            call.onRelease(() -> remember(call, choice, caller));
        }
        return chain.filter(call);
    }

    /** With a spent budget, only the targets that cost nothing are left. */
    private Plan affordable(Plan plan, Call call) {
        Predicate<Target> free = target -> target.deployment().facts().costsNothing();
        if (!call.hasBudget() || plan.targets().stream().noneMatch(free.and(target -> !target.isCanary()))) {
            return plan;
        }
        return budgets.refusal(call.payers(), call.day())
                        .filter(refusal -> refusal.kind() == Failure.BUDGET_SPENT)
                        .isPresent()
                ? new Plan(plan.model(), plan.targets().stream().filter(free).toList(), plan.choice())
                : plan;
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
