package io.drover.testing;

import static java.time.ZoneOffset.UTC;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;

/**
 * The clock of every {@link RunningDrover} that is not given another. It runs at normal speed from noon UTC of the day on which
 * the tests began, so no test spans midnight, when daily spend starts again. A test that compares a time with Drover's must read
 * this clock, and not the system's.
 */
public final class NoonClock {
    /** How far this clock is ahead of the system's. The offset is negative in the afternoon. */
    @SuppressWarnings("TimeInStaticInitializer") // One offset must hold for the whole run.
    public static final Duration OFFSET = Duration.between(LocalTime.now(UTC), LocalTime.NOON);

    public static final Clock CLOCK = Clock.offset(Clock.systemUTC(), OFFSET);

    private NoonClock() {}

    public static Instant now() {
        return CLOCK.instant();
    }

    public static LocalDate today() {
        return LocalDate.now(CLOCK);
    }
}
