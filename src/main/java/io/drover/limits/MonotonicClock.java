package io.drover.limits;

import static java.time.ZoneOffset.UTC;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;

/**
 * A clock that never jumps, for measuring waits and rates. It ignores corrections of the system clock, so do not use it
 * for dates.
 */
public final class MonotonicClock extends Clock {
    /** The qualifier of this clock's bean. */
    public static final String NAME = "monotonicClock";

    private final Instant start = Instant.now();
    private final long startNanos = System.nanoTime();

    @Override
    public Instant instant() {
        return start.plusNanos(System.nanoTime() - startNanos);
    }

    @Override
    public ZoneId getZone() {
        return UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException("Drover keeps its time in UTC");
    }
}
