package io.drover.ledger;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** The periods, in UTC, for which usage totals are stored. */
enum TotalsGranularity {
    /**
     * Minutes are used only for the calls that {@link RepeatedRefusalCounter} counts, which have no rows of their own.
     */
    MINUTE(ChronoUnit.MINUTES),
    HOUR(ChronoUnit.HOURS),
    DAY(ChronoUnit.DAYS);

    final ChronoUnit unit;
    final String label = name().toLowerCase(Locale.ROOT);

    TotalsGranularity(ChronoUnit unit) {
        this.unit = unit;
    }

    TimeRange containing(Instant time) {
        Instant start = time.truncatedTo(unit);
        return new TimeRange(start, start.plus(1, unit));
    }

    long startOf(long epochMillis) {
        return epochMillis - Math.floorMod(epochMillis, unit.getDuration().toMillis());
    }
}
