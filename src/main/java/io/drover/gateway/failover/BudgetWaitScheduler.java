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
 * Lets a call wait a few seconds when calls in flight have reserved the rest of its budget, since most of them cost far
 * less than they reserve. A waiting call polls, because this replica is not notified when a call ends on another.
 */
@Component
final class BudgetWaitScheduler {

    private static final Duration MAX_WAIT = Duration.ofSeconds(8);
    private static final long MIN_POLL_INTERVAL_MILLIS = 20;
    private static final long MAX_POLL_INTERVAL_MILLIS = 400;

    /**
     * The number is limited because each waiting call holds its body, and its polling takes time from other keys'
     * calls.
     */
    private static final int MAX_WAITING_CALLS_PER_KEY = 100;

    /** The wait of one call. It is timed from the call's first refusal, however often the call is refused again. */
    final class Wait {

        private final Call call;
        private @Nullable Duration firstRefusedAfter;

        private Wait(Call call) {
            this.call = call;
        }

        /**
         * Runs {@code retry} once budget may be available, unless the result is disposed of first. Returns empty if the
         * call may not wait any longer.
         */
        Optional<Disposable> scheduleRetry(Runnable retry) {
            firstRefusedAfter = requireNonNullElse(
                    firstRefusedAfter, Duration.ofNanos(call.scope().elapsedNanos()));
            String keyId = call.caller().keyId();
            if (isExpired() || waitingCallsByKey.getOrDefault(keyId, 0) >= MAX_WAITING_CALLS_PER_KEY) {
                return Optional.empty();
            }
            waitingCallsByKey.merge(keyId, 1, Integer::sum);
            call.attempts().setQueued(true);
            Disposable.Swap timer = Disposables.swap();
            Disposable registration = Disposables.composite(timer, () -> {
                waitingCallsByKey.computeIfPresent(keyId, (unused, count) -> count == 1 ? null : count - 1);
                call.attempts().setQueued(false);
            });
            schedulePoll(timer, () -> {
                registration.dispose();
                retry.run();
            });
            return Optional.of(registration);
        }

        /** Polls this replica's own counters, which is cheap, whereas a new attempt may translate the whole request. */
        private void schedulePoll(Disposable.Swap timer, Runnable retry) {
            long maxDelayMillis = Math.min(
                    MAX_POLL_INTERVAL_MILLIS,
                    MIN_POLL_INTERVAL_MILLIS + timeWaited().toMillis() / 2);
            timer.update(call.scope()
                    .schedule(
                            Duration.ofMillis(ThreadLocalRandom.current().nextLong(maxDelayMillis / 2, maxDelayMillis)),
                            () -> {
                                boolean stillReserved = budgets.findRefusal(
                                                call.caller().payers(), call.day())
                                        .filter(refusal -> refusal.kind() == FailureKind.BUDGET_RESERVED)
                                        .isPresent();
                                if (stillReserved && !isExpired()) {
                                    schedulePoll(timer, retry);
                                } else {
                                    retry.run();
                                }
                            }));
        }

        private boolean isExpired() {
            return timeWaited().compareTo(MAX_WAIT) >= 0
                    || timeWaited().compareTo(call.resilience().queueTimeout()) >= 0
                    || call.timeLeft().toMillis() < 2 * MAX_POLL_INTERVAL_MILLIS;
        }

        private Duration timeWaited() {
            return Duration.ofNanos(call.scope().elapsedNanos()).minus(requireNonNull(firstRefusedAfter));
        }
    }

    private final BudgetService budgets;
    private final Map<String, Integer> waitingCallsByKey = new ConcurrentHashMap<>();

    BudgetWaitScheduler(BudgetService budgets) {
        this.budgets = budgets;
    }

    Wait newWait(Call call) {
        return new Wait(call);
    }
}
