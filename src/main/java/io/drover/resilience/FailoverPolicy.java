package io.drover.resilience;

import static java.util.Objects.requireNonNullElse;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.model.ResilienceSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One call's way through its targets. It only decides; it does nothing, and keeps no time of its own. */
public final class FailoverPolicy {
    public sealed interface Step {}

    /** @param reconnect on a new connection, not a pooled one */
    public record Try(Target target, Duration after, boolean reconnect) implements Step {}

    public record Queue(List<Target> targets, Instant since, Instant until) implements Step {}

    public record GiveUp(CallFailure failure) implements Step {}

    /** In the order in which they are turned to. */
    private enum State {
        STALE,
        FRESH,
        /** Another key of a deployment that is failing as a whole. */
        DEFERRED,
        WAITING,
        RETRYABLE,
        RUNNING,
        STRUCK
    }

    private static final class Stop {
        final Target target;
        State state = State.FRESH;

        @Nullable
        CallFailure failure;

        Instant failedAt = Instant.MIN;

        Stop(Target target) {
            this.target = target;
        }

        boolean isUntried() {
            return state == State.FRESH || state == State.DEFERRED;
        }

        Duration waitLeft(Instant now) {
            Duration wait = failure == null ? null : failure.retryAfter();
            Instant until = wait == null ? now : failedAt.plus(wait);
            return until.isAfter(now) ? Duration.between(now, until) : Duration.ZERO;
        }
    }

    private static final long FIRST_BACKOFF_MILLIS = 200;
    private static final int MOST_DOUBLINGS = 5;

    private final List<Stop> stops;
    private final ResilienceSettings limits;
    private final DoubleSupplier jitter;
    private final FailureSelector selector = new FailureSelector();
    private int attemptsUsed;
    private int retries;
    private @Nullable Instant waitingSince;
    private @Nullable CallFailure fatal;

    /** @param jitter gives numbers from 0 up to 1 */
    public FailoverPolicy(List<Target> targets, ResilienceSettings limits, DoubleSupplier jitter) {
        this.stops = targets.stream().map(Stop::new).toList();
        this.limits = limits;
        this.jitter = jitter;
    }

    public Step next(Instant now) {
        if (fatal != null || attemptsUsed >= limits.attempts()) {
            return new GiveUp(fatal == null ? selector.failure() : fatal);
        }
        Stop ready = stops.stream()
                .filter(stop -> stop.state.compareTo(State.WAITING) < 0)
                .min(Comparator.comparing(stop -> stop.state))
                .orElse(null);
        if (ready != null) {
            return begin(ready, Duration.ZERO);
        }
        List<Stop> waiting = in(State.WAITING);
        Duration soonest = waiting.stream()
                .map(stop -> stop.waitLeft(now))
                .min(Comparator.naturalOrder())
                .orElse(null);
        if (soonest != null) {
            waitingSince = requireNonNullElse(waitingSince, now);
            Instant until = waitingSince.plus(limits.queueTimeout());
            if (waiting.stream().anyMatch(stop -> isWorthWaitingFor(stop, now))) {
                return new Queue(waiting.stream().map(stop -> stop.target).toList(), waitingSince, until);
            }
        }
        Stop again = in(State.RETRYABLE).stream()
                .filter(stop -> stop.waitLeft(now).isZero() || endsInTime(stop, now))
                .min(Comparator.comparing((Stop stop) -> stop.waitLeft(now))
                        .thenComparing(stop -> stop.failedAt, Comparator.reverseOrder()))
                .orElse(null);
        if (again != null) {
            return begin(again, pauseBefore(again, now));
        }
        return new GiveUp(soonest == null ? selector.failure() : selector.noQuota(soonest));
    }

    /** Untried targets on other deployments of the same model. */
    public List<Target> hedgesFor(Target running) {
        return in(State.FRESH).stream()
                .map(stop -> stop.target)
                .filter(target -> target.sharesModelWith(running) && !target.sharesDeploymentWith(running))
                .toList();
    }

    /** For a target that is begun as a hedge, or when its turn in a queue comes. */
    public void begun(Target target) {
        stopOf(target).state = State.RUNNING;
    }

    /** For an attempt that could not be begun after all. */
    public void putBack(Target target) {
        stopOf(target).state = State.FRESH;
    }

    /** Whether giving up on a running attempt would leave something that {@code usable} accepts to try. */
    public boolean hasAlternative(Target running, Predicate<Target> usable, Instant now) {
        return (running.isCanary() || attemptsUsed + 1 < limits.attempts())
                && stops.stream()
                        .anyMatch(
                                stop -> (stop.isUntried() || isWorthWaitingFor(stop, now)) && usable.test(stop.target));
    }

    public void failed(Target target, CallFailure failure, Instant now) {
        FailureKind kind = failure.kind();
        RetryRule rule = RetryRule.after(kind);
        Stop stop = stopOf(target);
        stop.failure = failure;
        stop.failedAt = now;
        stop.state = State.STRUCK;
        if (target.isCanary()
                && rule != RetryRule.RECONNECT
                && (rule != RetryRule.STOP || kind == FailureKind.BAD_REQUEST)) {
            moveUntried(target::sharesDeploymentWith, State.STRUCK);
            return;
        }
        attemptsUsed += RetryRule.usesAttempt(kind) ? 1 : 0;
        selector.add(target, failure);
        switch (rule) {
            case STOP -> fatal = failure;
            case RECONNECT -> stop.state = State.STALE;
            case WAIT -> stop.state = State.WAITING;
            case RETRY_LAST -> stop.state = State.RETRYABLE;
            case NEXT_KEY -> {}
            case NEXT_DEPLOYMENT -> moveUntried(target::sharesDeploymentWith, State.STRUCK);
            case NEXT_MODEL -> moveUntried(target::sharesModelWith, State.STRUCK);
        }
        // A pool of keys must not use up the attempts that other deployments need, nor multiply a wait.
        if (kind == FailureKind.TIMEOUT
                || kind == FailureKind.UNREACHABLE
                || (RetryRule.usesAttempt(kind) && attemptsAreScarce(target))) {
            moveUntried(target::sharesDeploymentWith, State.DEFERRED);
        }
    }

    /** The backoff comes on top of the provider's own wait, so that calls that failed together do not return together. */
    private Duration pauseBefore(Stop stop, Instant now) {
        Duration asked = stop.waitLeft(now);
        if (!asked.isZero()) {
            waitingSince = requireNonNullElse(waitingSince, now);
        }
        long ceiling = FIRST_BACKOFF_MILLIS << Math.min(retries++, MOST_DOUBLINGS);
        return asked.plusMillis((long) (ceiling * (1 + jitter.getAsDouble()) / 2));
    }

    private boolean isWorthWaitingFor(Stop stop, Instant now) {
        return stop.state == State.WAITING && endsInTime(stop, now);
    }

    /** Whether the wait that it asked for is over within {@code queue-timeout} of the call's first wait. */
    private boolean endsInTime(Stop stop, Instant now) {
        return now.plus(stop.waitLeft(now))
                .isBefore(requireNonNullElse(waitingSince, now).plus(limits.queueTimeout()));
    }

    private boolean attemptsAreScarce(Target failed) {
        long others = in(State.FRESH).stream()
                .filter(stop -> !stop.target.sharesDeploymentWith(failed))
                .map(stop -> stop.target.deployment().id())
                .distinct()
                .count();
        return limits.attempts() - attemptsUsed <= others;
    }

    private Try begin(Stop stop, Duration after) {
        boolean reconnect = stop.state == State.STALE;
        stop.state = State.RUNNING;
        return new Try(stop.target, after, reconnect);
    }

    private void moveUntried(Predicate<Target> which, State state) {
        stops.stream()
                .filter(stop -> stop.isUntried() && which.test(stop.target))
                .forEach(stop -> stop.state = state);
    }

    private List<Stop> in(State state) {
        return stops.stream().filter(stop -> stop.state == state).toList();
    }

    private Stop stopOf(Target target) {
        return stops.stream()
                .filter(stop -> stop.target.sharesDeploymentWith(target)
                        && stop.target.key().equals(target.key()))
                .findFirst()
                .orElseThrow();
    }
}
