package io.drover.ledger;

import io.drover.common.UtcClock;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A clock that follows the system clock, but not its sudden jumps. It compares the system clock with the time that has
 * really passed. A large step may be an error or the end of a long sleep, and only waiting tells them apart. Until such
 * a step has lasted, this clock goes on from where it was.
 */
public final class JumpTolerantClock extends UtcClock {
    /**
     * The state from which the clock can resume.
     *
     * @param lastStep the step that was last followed, at {@code steppedAt}
     */
    record Checkpoint(Instant time, Duration lastStep, Instant steppedAt) {
        static Checkpoint at(Instant time) {
            return new Checkpoint(time, Duration.ZERO, time);
        }

        /** Returns the last step for as long as it may still be undone, and zero afterwards. */
        Duration recentStep(Instant now) {
            return now.isBefore(steppedAt.plus(STEP_SETTLING_PERIOD)) ? lastStep : Duration.ZERO;
        }
    }

    /** A step that is not followed yet, and the tick at which it was first seen. */
    private record PendingStep(Duration step, long firstSeenTick) {}

    private record State(
            Checkpoint checkpoint, long tick, @Nullable PendingStep pendingStep) {
        Instant expectedAt(long laterTick) {
            return checkpoint.time().plusNanos(laterTick - tick);
        }
    }

    private static final Logger log = LoggerFactory.getLogger(JumpTolerantClock.class);
    private static final Duration MAX_DRIFT = Duration.ofMinutes(1);
    /**
     * A step forward of up to a day is followed at once, since it may be a night's sleep or a corrected time zone. If
     * such a step is wrong, a budget renews early, but not an extra time.
     */
    private static final Duration MAX_ORDINARY_STEP = Duration.ofDays(1).plus(MAX_DRIFT);

    private static final Duration STEP_SETTLING_PERIOD = Duration.ofHours(1);
    private static final long MAX_CONFIRMATION_MINUTES = 15;

    private final Clock systemClock;
    private final LongSupplier nanoTicker;
    private final AtomicLong backwardSteps = new AtomicLong();
    private volatile State state;

    /** @param nanoTicker a source of nanoseconds, such as {@link System#nanoTime} */
    JumpTolerantClock(Clock systemClock, LongSupplier nanoTicker, Checkpoint last) {
        this.systemClock = systemClock;
        this.nanoTicker = nanoTicker;
        this.state = new State(last, nanoTicker.getAsLong(), null);
    }

    /** Returns whether the system clock is followed at once when it moves by this much. */
    static boolean isOrdinaryStep(Duration step) {
        return step.compareTo(MAX_DRIFT.negated()) >= 0 && step.compareTo(MAX_ORDINARY_STEP) <= 0;
    }

    @Override
    public Instant instant() {
        State current = state;
        Instant systemTime = systemClock.instant();
        long differenceMillis = systemTime.toEpochMilli()
                - current.expectedAt(nanoTicker.getAsLong()).toEpochMilli();
        return current.pendingStep() == null && Math.abs(differenceMillis) <= MAX_DRIFT.toMillis()
                ? systemTime
                : checkpoint().time();
    }

    /**
     * Returns the time for actions that cannot be undone, such as deleting. It leaves out a step forward until the step
     * is an hour old.
     */
    public Instant earliest() {
        Checkpoint now = checkpoint();
        Duration step = now.recentStep(now.time());
        return step.isNegative() ? now.time() : now.time().minus(step);
    }

    /**
     * Returns the time for things that must not last too long, such as a key. It includes a step forward that is not
     * confirmed yet.
     */
    public Instant latest() {
        Instant now = instant();
        Instant systemTime = state.pendingStep() == null ? now : systemClock.instant();
        return systemTime.isAfter(now) ? systemTime : now;
    }

    /** Returns how often this clock has followed a step backwards, which a reader that only polls the time could miss. */
    public long backwardSteps() {
        return backwardSteps.get();
    }

    /**
     * Compares the system clock with the elapsed time. This method must be called regularly, so that slow drift never
     * adds up to a step.
     */
    synchronized Checkpoint checkpoint() {
        long tick = nanoTicker.getAsLong();
        Instant systemTime = systemClock.instant();
        Instant expected = state.expectedAt(tick);
        Checkpoint last = state.checkpoint();
        Duration step = Duration.between(expected, systemTime);
        PendingStep pendingStep = state.pendingStep();
        if (isDrift(step)) {
            return followSystemClock(new Checkpoint(systemTime, last.lastStep(), last.steppedAt()), tick);
        }
        boolean undoesRecentStep = isOrdinaryStep(step.plus(last.recentStep(expected)));
        boolean isSameStep = pendingStep != null && isDrift(step.minus(pendingStep.step()));
        boolean isConfirmed = pendingStep != null
                && isSameStep
                && tick - pendingStep.firstSeenTick() >= confirmationDelay(step).toNanos();
        if (isOrdinaryStep(step) || undoesRecentStep || isConfirmed) {
            if (step.isNegative()) {
                backwardSteps.incrementAndGet();
            }
            return followSystemClock(
                    new Checkpoint(systemTime, step.plus(last.recentStep(systemTime)), systemTime), tick);
        }
        if (!isSameStep) {
            log.warn(
                    "The system's clock says {}, but {} was expected. Drover goes on from the expected time, and follows the clock if it stays so for {} min.",
                    systemTime,
                    expected,
                    confirmationDelay(step).toMinutes());
            pendingStep = new PendingStep(step, tick);
        }
        state = new State(new Checkpoint(expected, last.lastStep(), last.steppedAt()), tick, pendingStep);
        return state.checkpoint();
    }

    private Checkpoint followSystemClock(Checkpoint checkpoint, long tick) {
        if (state.pendingStep() != null) {
            log.info("Drover follows the system's clock again, at {}", checkpoint.time());
        }
        state = new State(checkpoint, tick, null);
        return checkpoint;
    }

    /**
     * Returns how long a step must last before it is followed. Each week of the step adds a minute, because a larger
     * step is less likely to be right.
     */
    private static Duration confirmationDelay(Duration step) {
        return Duration.ofMinutes(
                Math.min(MAX_CONFIRMATION_MINUTES, 1 + step.abs().toDays() / 7));
    }

    private static boolean isDrift(Duration step) {
        return step.abs().compareTo(MAX_DRIFT) <= 0;
    }
}
