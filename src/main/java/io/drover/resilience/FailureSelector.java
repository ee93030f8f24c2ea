package io.drover.resilience;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Selects which of a call's failures is reported to the caller. */
final class FailureSelector {
    private record Entry(Target target, CallFailure failure) {
        /**
         * Ranks the failure, where the lowest rank is reported. A provider's answer tells the
         * caller more than the reason why another provider was skipped.
         */
        int rank() {
            return switch (failure.kind()) {
                case RATE_LIMITED, NO_QUOTA, QUEUE_FULL -> 1;
                case BREAKER_OPEN, POOL_FULL -> 2;
                case KEY_SET_ASIDE, STALE_CONNECTION -> 3;
                case INEXPRESSIBLE, STATE_NOT_HELD -> 4;
                default -> 0;
            };
        }

        CallFailure toCallerFailure() {
            // A 400 keeps the provider's own message, because clients act on its wording.
            return failure.kind().status() == 400
                    ? failure
                    : failure.kind()
                            .because(
                                    "%s at %s could not answer. %s"
                                            .formatted(
                                                    target.model().name(),
                                                    target.provider().name(),
                                                    failure.getMessage()),
                                    failure.retryAfter());
        }
    }

    private final List<Entry> entries = new ArrayList<>();

    void add(Target target, CallFailure failure) {
        entries.add(new Entry(target, failure));
    }

    /**
     * Selects among the failures of the best rank. It takes the first model that has such a
     * failure, and returns that model's last one. Among open breakers it selects the one that
     * admits a probe soonest.
     */
    FailoverPolicy.GiveUp select() {
        Entry first = Collections.min(entries, Comparator.comparingInt(Entry::rank));
        Stream<Entry> peers = entries.stream().filter(entry -> entry.rank() == first.rank());
        Optional<Entry> chosen = first.failure().kind() == FailureKind.BREAKER_OPEN
                ? peers.min(Comparator.comparingLong(
                        entry -> entry.failure().retryAfterSeconds().orElse(1)))
                : peers.filter(entry -> entry.target().sharesModelWith(first.target()))
                        .reduce((earlier, later) -> later);
        return chosen.map(entry -> new FailoverPolicy.GiveUp(entry.toCallerFailure(), entry.target()))
                .orElseThrow();
    }

    /**
     * Selects the failure for a call that {@code last} has ended. An earlier overflow is reported instead of a
     * fallback's refusal, because the caller did not name the fallback and can act only on the overflow.
     */
    FailoverPolicy.GiveUp selectFinal(Target target, CallFailure last) {
        return entries.stream()
                .filter(entry -> last.kind() == FailureKind.BAD_REQUEST
                        && entry.failure().kind() == FailureKind.PROMPT_TOO_LONG)
                .findFirst()
                .map(entry -> new FailoverPolicy.GiveUp(entry.failure(), entry.target()))
                .orElseGet(() -> new FailoverPolicy.GiveUp(last, target));
    }

    /**
     * Returns the failure for a call whose targets will have quota again, but not within {@code
     * queue-timeout}.
     */
    FailoverPolicy.GiveUp quotaFailure(Duration wait) {
        Entry limited =
                entries.stream().filter(entry -> entry.rank() == 1).findFirst().orElseThrow();
        return new FailoverPolicy.GiveUp(
                limited.failure().kind().because(limited.toCallerFailure().getMessage(), wait), limited.target());
    }
}
