package io.drover.routing;

import static java.util.Objects.requireNonNull;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the models that could take a call in the order in which {@code auto} tries them, and says why. */
final class ModelRanking {
    /** The choice and its fallbacks. A call has few attempts, so more would never be reached. */
    private static final int MOST_MODELS = 6;

    private ModelRanking() {}

    /**
     * @param listed in the order of the task's list; not empty
     * @param began the model with which the session or tool loop began, which need not be listed
     * @throws CallFailure if none is within the cost bound
     */
    static List<ModelCandidate> of(
            List<ModelCandidate> listed, @Nullable ModelCandidate began, RoutingHints hints, List<String> reasons) {
        List<ModelCandidate> order = new ArrayList<>(listed);
        if (hints.prefersCheapest()) {
            order.sort(Comparator.comparing(ModelCandidate::usd, Comparator.nullsLast(Comparator.naturalOrder())));
        }
        if (began != null) {
            order.removeIf(other -> other.name().equals(began.name()));
            order.add(0, began);
        }
        List<ModelCandidate> preferred = List.copyOf(order);
        order.removeIf(candidate -> !candidate.isWithin(hints.maxCostUsd()));
        if (order.isEmpty()) {
            throw tooDear(preferred);
        }
        // A change of model costs a conversation its prompt cache, which is slower than any deadline it would meet.
        order.sort(Comparator.<ModelCandidate>comparingInt(
                        candidate -> candidate.doubts().size())
                .thenComparingDouble(
                        candidate -> candidate.equals(began) ? 0 : candidate.millisOver(hints.deadlineMillis())));
        ModelCandidate chosen = order.get(0);
        preferred
                .subList(0, Math.min(MOST_MODELS, preferred.indexOf(chosen)))
                .forEach(passed -> reasons.add(whyNot(passed, hints)));
        reasons.add(why(chosen, chosen.equals(began), hints));
        return order.subList(0, Math.min(order.size(), MOST_MODELS));
    }

    private static String whyNot(ModelCandidate passed, RoutingHints hints) {
        if (!passed.isWithin(hints.maxCostUsd())) {
            return passed.name()
                    + (passed.usd() == null
                            ? " has no price, so it cannot be held to the cost bound."
                            : " would cost about $" + passed.usd().toPlainString()
                                    + ", which is above the cost bound.");
        }
        return passed.doubts().isEmpty()
                ? "%s has lately taken %d ms, which is past the deadline."
                        .formatted(passed.name(), Math.round(requireNonNull(passed.millis())))
                : passed.name() + " " + String.join(", and ", passed.doubts()) + ".";
    }

    private static String why(ModelCandidate chosen, boolean began, RoutingHints hints) {
        if (began) {
            return chosen.name() + " is the model with which this session or tool loop began.";
        }
        if (!chosen.doubts().isEmpty()) {
            return chosen.name() + " " + String.join(", and ", chosen.doubts())
                    + ", but no other model is a surer choice.";
        }
        if (chosen.millisOver(hints.deadlineMillis()) > 0) {
            return chosen.name() + " is the fastest, since no model has lately met the deadline.";
        }
        return "%s is the %s model that fits, as priority %d asks."
                .formatted(chosen.name(), hints.prefersCheapest() ? "cheapest" : "first", hints.priority());
    }

    private static CallFailure tooDear(List<ModelCandidate> candidates) {
        return FailureKind.BAD_REQUEST.because("No model is within x-drover-max-cost-usd. "
                + candidates.stream()
                        .filter(candidate -> candidate.usd() != null)
                        .min(Comparator.comparing(candidate -> requireNonNull(candidate.usd())))
                        .map(lowest -> "The lowest estimate is $%s, for %s."
                                .formatted(requireNonNull(lowest.usd()).toPlainString(), lowest.name()))
                        .orElse("None of them has a price."));
    }
}
