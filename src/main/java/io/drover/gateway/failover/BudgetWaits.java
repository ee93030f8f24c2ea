package io.drover.gateway.failover;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.drover.access.BudgetService;
import io.drover.common.FailureKind;
import io.drover.gateway.call.Call;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.Disposable;
import reactor.core.Disposables;

/**
 * Lets a call wait a few seconds while calls in flight have reserved the rest of its budget. Most of them cost far less
 * than they reserve. A waiting call asks again and again, because nothing tells it when another replica's call ends.
 */
@Component
final class BudgetWaits {

    private static final Duration LONGEST_WAIT = Duration.ofSeconds(8);
    private static final long SHORTEST_PAUSE_MILLIS = 20;
    private static final long LONGEST_PAUSE_MILLIS = 400;

    /** Each waiting call holds its body, and asking again takes time from other keys' calls. */
    private static final int MOST_WAITING_PER_KEY = 100;

    /** One call's wait. It lasts from the call's first refusal, however often the call is tried and refused again. */
    final class Wait {

        private final Call call;
        private @Nullable Duration since;

        private Wait(Call call) {
            this.call = call;
        }

        /** Runs {@code retry} once there may be room, unless the result is disposed of. Empty if it may wait no more. */
        Optional<Disposable> until(Runnable retry) {
            since = requireNonNullElse(since, Duration.ofNanos(call.scope().elapsedNanos()));
            String key = call.caller().keyId();
            if (isOver() || waiting.getOrDefault(key, 0) >= MOST_WAITING_PER_KEY) {
                return Optional.empty();
            }
            waiting.merge(key, 1, Integer::sum);
            call.attempts().setQueued(true);
            Disposable.Swap timer = Disposables.swap();
            Disposable place = Disposables.composite(timer, () -> {
                waiting.computeIfPresent(key, (unused, count) -> count == 1 ? null : count - 1);
                call.attempts().setQueued(false);
            });
            pause(timer, () -> {
                place.dispose();
                retry.run();
            });
            return Optional.of(place);
        }

        /** What this replica knows is cheap to ask, while an attempt may translate the whole request. */
        private void pause(Disposable.Swap timer, Runnable retry) {
            long ceiling = Math.min(LONGEST_PAUSE_MILLIS, SHORTEST_PAUSE_MILLIS + waited().toMillis() / 2);
            timer.update(call.scope()
                    .schedule(Duration.ofMillis(ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling)), () -> {
                        boolean stillReserved = budgets.findRefusal(
                                        call.caller().payers(), call.day())
                                .filter(refusal -> refusal.kind() == FailureKind.BUDGET_RESERVED)
                                .isPresent();
                        if (stillReserved && !isOver()) {
                            pause(timer, retry);
                        } else {
                            retry.run();
                        }
                    }));
        }

        private boolean isOver() {
            return waited().compareTo(LONGEST_WAIT) >= 0
                    || waited().compareTo(call.resilience().queueTimeout()) >= 0
                    || call.timeLeft().toMillis() < 2 * LONGEST_PAUSE_MILLIS;
        }

        private Duration waited() {
            return Duration.ofNanos(call.scope().elapsedNanos()).minus(requireNonNull(since));
        }
    }

    private final BudgetService budgets;
    private final Map<String, Integer> waiting = new ConcurrentHashMap<>();

    BudgetWaits(BudgetService budgets) {
        this.budgets = budgets;
    }

    Wait of(Call call) {
        return new Wait(call);
    }
}
