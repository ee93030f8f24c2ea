package io.drover.common;

import java.time.Clock;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** A clock that has no zone but UTC, in which Drover keeps all of its times. */
public abstract class UtcClock extends Clock {
    @Override
    public final ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public final Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException("Drover keeps its time in UTC");
    }
}
