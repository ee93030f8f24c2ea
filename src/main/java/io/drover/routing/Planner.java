package io.drover.routing;

import io.drover.catalog.Model;
import io.drover.catalog.ModelNames;
import io.drover.catalog.Snapshot;
import io.drover.conversation.Failure;
import io.drover.conversation.Modality;
import io.drover.conversation.Operation;
import io.drover.resilience.Target;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;

/** Turns the name that a caller gave into targets: provider keys, then deployments, then fallbacks. */
@Component
public final class Planner {
    /** How far the estimate of a prompt must exceed a context window before that model is tried last. */
    private static final int SURELY_TOO_LONG = 2;

    private final Balancer balancer;
    private final StoredState storedState;

    Planner(Balancer balancer, StoredState storedState) {
        this.balancer = balancer;
        this.storedState = storedState;
    }

    /** @throws CallFailure if the model is unknown or not allowed, or nothing can take the request */
    public Plan plan(Snapshot snapshot, Demand demand) {
        ModelNames.Match match = snapshot.names()
                .find(demand.model())
                .orElseThrow(() -> snapshot.names().unknown(demand.model(), demand.allowsModel()));
        Model model = match.model();
        if (!demand.allowsModel().test(model.name())) {
            throw Failure.FORBIDDEN.because("This key may not use the model " + model.name() + ".");
        }
        List<Target> targets = new ArrayList<>(balancer.targets(model, match.exact(), true, demand));
        // Vectors of two models do not mix, and neither do their token counts.
        if (demand.fallbacks() && demand.operation() == Operation.GENERATE) {
            for (Model fallback : snapshot.fallbacksOf(model)) {
                if (demand.allowsModel().test(fallback.name())) {
                    List<Target> more = new ArrayList<>(balancer.targets(fallback, false, false, demand));
                    more.removeIf(target -> targets.stream().anyMatch(target::sharesDeploymentWith));
                    targets.addAll(more);
                }
            }
        }
        return new Plan(model, narrowed(model, targets, demand));
    }

    private List<Target> narrowed(Model model, List<Target> targets, Demand demand) {
        if (targets.stream().allMatch(Target::isCanary)) {
            throw Failure.FORBIDDEN.because("This key may not use any provider of the model " + model.name() + ".");
        }
        if (demand.needsPrice()) {
            keepPriced(model, targets, demand);
        }
        Optional<String> firstObjection = objection(
                targets.stream()
                        .filter(target -> !target.isCanary())
                        .findFirst()
                        .orElseThrow(),
                demand);
        targets.removeIf(target -> objection(target, demand).isPresent());
        if (targets.stream().allMatch(Target::isCanary)) {
            throw Failure.INEXPRESSIBLE.because(firstObjection.orElseThrow());
        }
        targets.sort(Comparator.comparing(target -> isTooSmall(target, demand)));
        return demand.continues() == null ? targets : storedState.holdersOf(demand.continues(), targets);
    }

    private static void keepPriced(Model model, List<Target> targets, Demand demand) {
        Predicate<Target> asked =
                target -> !target.isCanary() && target.model().name().equals(model.name());
        boolean reachable = targets.stream().anyMatch(asked);
        targets.removeIf(target -> !target.deployment().facts().isPricedFor(demand.operation()));
        if (reachable ? targets.stream().noneMatch(asked) : targets.stream().allMatch(Target::isCanary)) {
            throw Failure.FORBIDDEN.because("This key has a budget, and the model " + model.name()
                    + " has no price. Give it one in the configuration.");
        }
    }

    private static Optional<String> objection(Target target, Demand demand) {
        if (demand.operation().embeds() && !target.provider().type().offers(demand.operation())) {
            return Optional.of("The model " + target.model().name() + " makes no embeddings.");
        }
        for (Modality modality : demand.modalities()) {
            if (target.deployment().facts().refuses(modality)) {
                return Optional.of("The request holds %s input, which the model %s does not take."
                        .formatted(modality.label(), target.model().name()));
            }
        }
        return Optional.empty();
    }

    private static boolean isTooSmall(Target target, Demand demand) {
        Integer window = target.deployment().facts().contextWindow();
        return window != null
                && demand.operation() == Operation.GENERATE
                && demand.inputTokens() > (long) window * SURELY_TOO_LONG;
    }
}
