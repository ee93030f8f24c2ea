package io.drover.limits;

import io.drover.common.UtcClock;
import java.time.Instant;

/**
 * A clock that never jumps, for measuring waits and rates. It ignores corrections of the system clock, so do not use it
 * for dates.
 */
public final class MonotonicClock extends UtcClock {
    /** The qualifier of this clock's bean. */
    public static final String NAME = "monotonicClock";

    private final Instant start = Instant.now();
    private final long startNanos = System.nanoTime();

    @Override
    public Instant instant() {
        return start.plusNanos(System.nanoTime() - startNanos);
    }
}
