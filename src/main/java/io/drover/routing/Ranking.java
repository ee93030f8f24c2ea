package io.drover.routing;

import static java.util.Objects.requireNonNull;

import io.drover.conversation.CallFailure;
import io.drover.conversation.Failure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the models that could take a call in the order in which {@code auto} tries them, and says why. */
final class Ranking {
    /** The choice and its fallbacks. A call has few attempts, so more would never be reached. */
    private static final int MOST_MODELS = 6;

    private Ranking() {}

    /**
     * @param listed in the order of the task's list; not empty
     * @param began the model with which the session or tool loop began, which need not be listed
     * @throws CallFailure if none is within the cost bound
     */
    static List<Candidate> of(List<Candidate> listed, @Nullable Candidate began, Wishes wishes, List<String> reasons) {
        List<Candidate> order = new ArrayList<>(listed);
        if (wishes.prefersCheapest()) {
            order.sort(Comparator.comparing(Candidate::usd, Comparator.nullsLast(Comparator.naturalOrder())));
        }
        if (began != null) {
            order.removeIf(other -> other.name().equals(began.name()));
            order.add(0, began);
        }
        List<Candidate> preferred = List.copyOf(order);
        order.removeIf(candidate -> !candidate.isWithin(wishes.maxCostUsd()));
        if (order.isEmpty()) {
            throw tooDear(preferred);
        }
        // A change of model costs a conversation its prompt cache, which is slower than any deadline it would meet.
        order.sort(Comparator.<Candidate>comparingInt(
                        candidate -> candidate.doubts().size())
                .thenComparingDouble(
                        candidate -> candidate.equals(began) ? 0 : candidate.millisOver(wishes.deadlineMillis())));
        Candidate chosen = order.get(0);
        preferred
                .subList(0, Math.min(MOST_MODELS, preferred.indexOf(chosen)))
                .forEach(passed -> reasons.add(whyNot(passed, wishes)));
        reasons.add(why(chosen, chosen.equals(began), wishes));
        return order.subList(0, Math.min(order.size(), MOST_MODELS));
    }

    private static String whyNot(Candidate passed, Wishes wishes) {
        if (!passed.isWithin(wishes.maxCostUsd())) {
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

    private static String why(Candidate chosen, boolean began, Wishes wishes) {
        if (began) {
            return chosen.name() + " is the model with which this session or tool loop began.";
        }
        if (!chosen.doubts().isEmpty()) {
            return chosen.name() + " " + String.join(", and ", chosen.doubts())
                    + ", but no other model is a surer choice.";
        }
        if (chosen.millisOver(wishes.deadlineMillis()) > 0) {
            return chosen.name() + " is the fastest, since no model has lately met the deadline.";
        }
        return "%s is the %s model that fits, as priority %d asks."
                .formatted(chosen.name(), wishes.prefersCheapest() ? "cheapest" : "first", wishes.priority());
    }

    private static CallFailure tooDear(List<Candidate> candidates) {
        return Failure.BAD_REQUEST.because("No model is within x-drover-max-cost-usd. "
                + candidates.stream()
                        .filter(candidate -> candidate.usd() != null)
                        .min(Comparator.comparing(candidate -> requireNonNull(candidate.usd())))
                        .map(lowest -> "The lowest estimate is $%s, for %s."
                                .formatted(requireNonNull(lowest.usd()).toPlainString(), lowest.name()))
                        .orElse("None of them has a price."));
    }
}
