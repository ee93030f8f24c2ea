package io.drover.ledger;

import static java.time.ZoneOffset.UTC;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The system's clock, checked against the time that has really passed. A large step may be a fault or the end of a long
 * sleep, and only waiting tells them apart. Until such a step has lasted, this clock goes on from where it was.
 */
public final class JumpTolerantClock extends Clock {
    /**
     * All that must be known of the clock to go on from it.
     *
     * @param lastStep the step that was last followed, at {@code steppedAt}
     */
    record Mark(Instant time, Duration lastStep, Instant steppedAt) {
        static Mark at(Instant time) {
            return new Mark(time, Duration.ZERO, time);
        }

        /** The last step, for as long as it may still be taken back. */
        Duration recentStep(Instant now) {
            return now.isBefore(steppedAt.plus(SETTLES_IN)) ? lastStep : Duration.ZERO;
        }
    }

    /** A step that is not followed yet, and the tick at which it was first seen. */
    private record Doubt(Duration step, long since) {}

    private record State(Mark mark, long tick, @Nullable Doubt doubt) {
        Instant expectedAt(long laterTick) {
            return mark.time().plusNanos(laterTick - tick);
        }
    }

    private static final Logger log = LoggerFactory.getLogger(JumpTolerantClock.class);
    private static final Duration DRIFT = Duration.ofMinutes(1);
    /** A night's sleep, or a mended time zone. If the step is wrong, a budget renews early and not an extra time. */
    private static final Duration ORDINARY_STEP = Duration.ofDays(1).plus(DRIFT);

    private static final Duration SETTLES_IN = Duration.ofHours(1);
    private static final long LONGEST_DOUBT_MINUTES = 15;

    private final Clock system;
    private final LongSupplier ticks;
    private volatile State state;

    /** @param ticks nanoseconds, as from {@link System#nanoTime} */
    JumpTolerantClock(Clock system, LongSupplier ticks, Mark last) {
        this.system = system;
        this.ticks = ticks;
        this.state = new State(last, ticks.getAsLong(), null);
    }

    /** Whether the system's clock is followed at once when it moves by this much. */
    static boolean isOrdinary(Duration step) {
        return step.compareTo(DRIFT.negated()) >= 0 && step.compareTo(ORDINARY_STEP) <= 0;
    }

    @Override
    public Instant instant() {
        State known = state;
        Instant shown = system.instant();
        long apart = shown.toEpochMilli() - known.expectedAt(ticks.getAsLong()).toEpochMilli();
        return known.doubt() == null && Math.abs(apart) <= DRIFT.toMillis() ? shown : mark().time();
    }

    /** The time for what cannot be undone, such as deleting. It leaves out a step forward until that is an hour old. */
    public Instant earliest() {
        Mark now = mark();
        Duration step = now.recentStep(now.time());
        return step.isNegative() ? now.time() : now.time().minus(step);
    }

    /** The time for what must not last too long, such as a key. It counts a step forward that is still in doubt. */
    public Instant latest() {
        Instant now = instant();
        Instant shown = state.doubt() == null ? now : system.instant();
        return shown.isAfter(now) ? shown : now;
    }

    @Override
    public ZoneId getZone() {
        return UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException("Drover keeps its time in UTC");
    }

    /** Compares the two clocks now. It must be called regularly, so that slow drift never adds up to a step. */
    synchronized Mark mark() {
        long tick = ticks.getAsLong();
        Instant shown = system.instant();
        Instant expected = state.expectedAt(tick);
        Mark last = state.mark();
        Duration step = Duration.between(expected, shown);
        Doubt doubt = state.doubt();
        if (isDrift(step)) {
            return follow(new Mark(shown, last.lastStep(), last.steppedAt()), tick);
        }
        boolean takesBack = isOrdinary(step.plus(last.recentStep(expected)));
        boolean isSameDoubt = doubt != null && isDrift(step.minus(doubt.step()));
        boolean hasLasted = doubt != null
                && isSameDoubt
                && tick - doubt.since() >= timeInDoubt(step).toNanos();
        if (isOrdinary(step) || takesBack || hasLasted) {
            return follow(new Mark(shown, step.plus(last.recentStep(shown)), shown), tick);
        }
        if (!isSameDoubt) {
            log.warn(
                    "The system's clock says {}, but {} was expected. Drover goes on from the expected time, and follows the clock if it stays so for {} min.",
                    shown,
                    expected,
                    timeInDoubt(step).toMinutes());
            doubt = new Doubt(step, tick);
        }
        state = new State(new Mark(expected, last.lastStep(), last.steppedAt()), tick, doubt);
        return state.mark();
    }

    private Mark follow(Mark mark, long tick) {
        if (state.doubt() != null) {
            log.info("Drover follows the system's clock again, at {}", mark.time());
        }
        state = new State(mark, tick, null);
        return mark;
    }

    /** A minute for each week, since the longer a step is, the less likely it is to be true. */
    private static Duration timeInDoubt(Duration step) {
        return Duration.ofMinutes(Math.min(LONGEST_DOUBT_MINUTES, 1 + step.abs().toDays() / 7));
    }

    private static boolean isDrift(Duration step) {
        return step.abs().compareTo(DRIFT) <= 0;
    }
}
