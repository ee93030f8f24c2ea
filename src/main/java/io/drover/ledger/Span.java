package io.drover.ledger;

import static java.time.ZoneOffset.UTC;

import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;

/** The time from {@code from} up to, and not including, {@code to}. */
public record Span(Instant from, Instant to) {
    public static final Span ALWAYS = new Span(Instant.EPOCH, Instant.parse("3000-01-01T00:00:00Z"));

    public static Instant startOf(LocalDate day) {
        return day.atStartOfDay().toInstant(UTC);
    }

    /** The days that lie wholly inside. It is empty if there are none. */
    Span wholeDays() {
        Instant first = from.minusMillis(1).truncatedTo(ChronoUnit.DAYS).plus(1, ChronoUnit.DAYS);
        Instant end = to.truncatedTo(ChronoUnit.DAYS);
        return first.isAfter(end) ? new Span(to, to) : new Span(first, end);
    }

    long firstDay() {
        return LocalDate.ofInstant(from, UTC).toEpochDay();
    }

    long endDay() {
        return LocalDate.ofInstant(to, UTC).toEpochDay();
    }
}
