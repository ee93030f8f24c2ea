package io.drover.routing;

import static java.util.Objects.requireNonNull;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts the candidate models into the order in which {@code auto} tries them, and explains the order. */
final class ModelRanking {
    /** Bounds the chosen model and its fallbacks. A call has few attempts, so further models would never be reached. */
    private static final int MAX_MODELS = 6;

    private ModelRanking() {}

    /**
     * @param listed the candidates in the order of the task's list, of which there is at least one
     * @param affinityModel the model with which the session or tool loop began, which need not be listed
     * @throws CallFailure if no model is within the cost bound
     */
    static List<ModelCandidate> rank(
            List<ModelCandidate> listed,
            @Nullable ModelCandidate affinityModel,
            RoutingHints hints,
            List<String> reasons) {
        List<ModelCandidate> order = new ArrayList<>(listed);
        if (hints.prefersCheapest()) {
            order.sort(Comparator.comparing(ModelCandidate::costUsd, Comparator.nullsLast(Comparator.naturalOrder())));
        }
        if (affinityModel != null) {
            order.removeIf(other -> other.name().equals(affinityModel.name()));
            order.add(0, affinityModel);
        }
        List<ModelCandidate> preferred = List.copyOf(order);
        order.removeIf(candidate -> !candidate.isWithin(hints.maxCostUsd()));
        if (order.isEmpty()) {
            throw costBoundFailure(preferred);
        }
        // The deadline never moves a conversation to another model, because losing the prompt cache would cost more
        // time than the move saves.
        order.sort(Comparator.<ModelCandidate>comparingInt(
                        candidate -> candidate.concerns().size())
                .thenComparingDouble(candidate ->
                        candidate.equals(affinityModel) ? 0 : candidate.millisOver(hints.deadlineMillis())));
        ModelCandidate chosen = order.get(0);
        preferred
                .subList(0, Math.min(MAX_MODELS, preferred.indexOf(chosen)))
                .forEach(skipped -> reasons.add(explainSkipped(skipped, hints)));
        reasons.add(explainChosen(chosen, chosen.equals(affinityModel), hints));
        return order.subList(0, Math.min(order.size(), MAX_MODELS));
    }

    private static String explainSkipped(ModelCandidate skipped, RoutingHints hints) {
        if (!skipped.isWithin(hints.maxCostUsd())) {
            return skipped.name()
                    + (skipped.costUsd() == null
                            ? " has no price, so it cannot be held to the cost bound."
                            : " would cost about $" + skipped.costUsd().toPlainString()
                                    + ", which is above the cost bound.");
        }
        return skipped.concerns().isEmpty()
                ? "%s has lately taken %d ms, which is past the deadline."
                        .formatted(skipped.name(), Math.round(requireNonNull(skipped.latencyMillis())))
                : skipped.name() + " " + String.join(", and ", skipped.concerns()) + ".";
    }

    private static String explainChosen(ModelCandidate chosen, boolean affinityModel, RoutingHints hints) {
        if (affinityModel) {
            return chosen.name() + " is the model with which this session or tool loop began.";
        }
        if (!chosen.concerns().isEmpty()) {
            return chosen.name() + " " + String.join(", and ", chosen.concerns())
                    + ", but no other model is a surer choice.";
        }
        if (chosen.millisOver(hints.deadlineMillis()) > 0) {
            return chosen.name() + " is the fastest, since no model has lately met the deadline.";
        }
        return "%s is the %s model that fits, as priority %d asks."
                .formatted(chosen.name(), hints.prefersCheapest() ? "cheapest" : "first", hints.priority());
    }

    private static CallFailure costBoundFailure(List<ModelCandidate> candidates) {
        return FailureKind.BAD_REQUEST.because("No model is within x-drover-max-cost-usd. "
                + candidates.stream()
                        .filter(candidate -> candidate.costUsd() != null)
                        .min(Comparator.comparing(candidate -> requireNonNull(candidate.costUsd())))
                        .map(lowest -> "The lowest estimate is $%s, for %s."
                                .formatted(requireNonNull(lowest.costUsd()).toPlainString(), lowest.name()))
                        .orElse("None of them has a price."));
    }
}
