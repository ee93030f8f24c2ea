package io.drover.routing;

import io.drover.catalog.Model;
import io.drover.catalog.ModelNames;
import io.drover.catalog.Snapshot;
import io.drover.conversation.Failure;
import io.drover.conversation.Operation;
import io.drover.resilience.Target;
import io.drover.routing.task.TaskClassifier;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Turns the name that a caller gave into targets: provider keys, then deployments, then fallbacks. */
@Component
public final class Planner {
    /** How far the estimate of a prompt must exceed a context window before that model is tried last. */
    private static final int SURELY_TOO_LONG = 2;

    private final Balancer balancer;
    private final StoredState storedState;
    private final Auto auto;
    private final Clock clock;

    Planner(Balancer balancer, StoredState storedState, Auto auto, Clock clock) {
        this.balancer = balancer;
        this.storedState = storedState;
        this.auto = auto;
        this.clock = clock;
    }

    /** @throws CallFailure if the model is unknown or not allowed, or nothing can take the request */
    public Plan plan(Snapshot snapshot, Demand demand) {
        return plan(snapshot, demand, true);
    }

    /** Whether the name leads to a deployment that is priced at zero, and that a spent budget therefore does not close. */
    public static boolean mayCostNothing(Snapshot snapshot, String name) {
        List<Model> models = snapshot.names()
                .find(name)
                .map(match -> List.of(match.model()))
                .orElse(
                        name.strip().equalsIgnoreCase(Auto.NAME)
                                ? snapshot.tasks().all()
                                : List.of());
        return models.stream()
                .flatMap(model -> model.deployments().stream())
                .anyMatch(deployment -> deployment.facts().costsNothing());
    }

    /** The same plan, made without taking a turn among the deployments. */
    public Explanation explain(Snapshot snapshot, Demand demand) {
        Plan plan = plan(snapshot, demand, false);
        Choice choice = plan.choice();
        List<String> reasons = new ArrayList<>(choice == null ? List.of() : choice.reasons());
        TaskClassifier.Guess guess = choice == null
                ? auto.taskOf(demand, demand.gist().get(), reasons)
                : new TaskClassifier.Guess(choice.task(), choice.confidence());
        if (choice == null) {
            reasons.add("The request names " + plan.model().name() + ", so the task has no say.");
        }
        List<String> models = plan.targets().stream()
                .map(target -> target.model().name())
                .distinct()
                .toList();
        return new Explanation(
                guess.task(),
                Math.round(guess.confidence() * 1000) / 1000.0,
                models.get(0),
                models.subList(1, models.size()),
                Candidate.costOf(plan.targets().get(0).deployment(), demand, clock.instant()),
                reasons);
    }

    private Plan plan(Snapshot snapshot, Demand demand, boolean takesTurn) {
        Optional<ModelNames.Match> match = snapshot.names().find(demand.model());
        if (match.isEmpty() && !demand.model().strip().equalsIgnoreCase(Auto.NAME)) {
            throw snapshot.names().unknown(demand.model(), demand.allowsModel());
        }
        String asked = match.map(found -> found.model().name()).orElse(Auto.NAME);
        if (!demand.allowsModel().test(asked)) {
            throw Failure.FORBIDDEN.because("This key may not use the model " + asked + ".");
        }
        Choice choice = match.isEmpty() ? auto.choose(snapshot, demand) : null;
        Model model = choice == null ? match.get().model() : choice.models().get(0);
        List<Target> targets =
                usable(balancer.targets(model, choice == null && match.get().exact(), takesTurn, demand), demand);
        if (demand.needsPrice() && lacksPrice(model, demand)) {
            throw Objections.to(model, demand);
        }
        // Vectors of two models do not mix, and neither do their token counts.
        if (demand.fallbacks() && demand.operation() == Operation.GENERATE) {
            for (Model fallback : choice == null
                    ? snapshot.fallbacksOf(model)
                    : choice.models().subList(1, choice.models().size())) {
                List<Target> more = usable(balancer.targets(fallback, false, false, demand), demand);
                more.removeIf(target -> targets.stream().anyMatch(target::sharesDeploymentWith));
                targets.addAll(more);
            }
        }
        if (targets.stream().allMatch(Target::isCanary)) {
            throw Objections.to(model, demand);
        }
        targets.sort(Comparator.comparing(target -> isTooSmall(target, demand)));
        return new Plan(
                model,
                demand.continues() == null ? targets : storedState.holdersOf(demand.continues(), targets),
                choice);
    }

    private static List<Target> usable(List<Target> targets, Demand demand) {
        targets.removeIf(target ->
                Objections.to(target.model(), target.deployment(), demand).isPresent());
        return targets;
    }

    /** A fallback must not hide this, or nobody would learn that the model is never used. */
    private static boolean lacksPrice(Model model, Demand demand) {
        return model.deployments().stream()
                .noneMatch(deployment ->
                        deployment.canary() == null && deployment.facts().isPricedFor(demand.operation()));
    }

    private static boolean isTooSmall(Target target, Demand demand) {
        Integer window = target.deployment().facts().contextWindow();
        return window != null
                && demand.operation() == Operation.GENERATE
                && demand.inputTokens() > (long) window * SURELY_TOO_LONG;
    }
}
