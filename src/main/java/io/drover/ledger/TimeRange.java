package io.drover.ledger;

import static java.time.ZoneOffset.UTC;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The time from {@code from} up to, and not including, {@code to}. */
public record TimeRange(Instant from, Instant to) {
    public static final TimeRange ALL_TIME = new TimeRange(Instant.EPOCH, Instant.parse("3000-01-01T00:00:00Z"));

    public static Instant startOf(LocalDate day) {
        return day.atStartOfDay().toInstant(UTC);
    }

    /** Returns the range of the whole days or hours that lie inside this one. The result is empty if there are none. */
    TimeRange alignInward(TotalsGranularity granularity) {
        Instant first = from.minusMillis(1).truncatedTo(granularity.unit).plus(1, granularity.unit);
        Instant end = to.truncatedTo(granularity.unit);
        return first.isAfter(end) ? new TimeRange(to, to) : new TimeRange(first, end);
    }

    /** Returns the parts of this range that lie before and after {@code inner}. */
    List<TimeRange> minus(TimeRange inner) {
        return Stream.of(new TimeRange(from, inner.from), new TimeRange(inner.to, to))
                .filter(rest -> rest.from.isBefore(rest.to))
                .toList();
    }

    /** Returns {@code from} as a report takes it: a date if it is midnight, and null if the range has no start. */
    public @Nullable String describeFrom() {
        return from.equals(ALL_TIME.from) ? null : describe(from, 0);
    }

    /** Returns {@code to} as a report takes it: the last day if it is midnight, and null if the range has no end. */
    public @Nullable String describeTo() {
        return to.equals(ALL_TIME.to) ? null : describe(to, 1);
    }

    private static String describe(Instant time, int daysBack) {
        LocalDate day = LocalDate.ofInstant(time, UTC);
        return time.equals(startOf(day)) ? day.minusDays(daysBack).toString() : time.toString();
    }
}
