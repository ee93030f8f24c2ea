package io.drover.testing;

import static java.time.ZoneOffset.UTC;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;

/** A clock that stands still at the time that a test sets. */
public final class SettableClock extends Clock {
    private volatile Instant now;

    public SettableClock(String time) {
        now = Instant.parse(time);
    }

    public void set(String time) {
        now = Instant.parse(time);
    }

    @Override
    public Instant instant() {
        return now;
    }

    @Override
    public ZoneId getZone() {
        return UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException();
    }
}
