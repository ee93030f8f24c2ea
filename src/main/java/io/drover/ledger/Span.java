package io.drover.ledger;

import static java.time.ZoneOffset.UTC;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;

/** The time from {@code from} up to, and not including, {@code to}. */
public record Span(Instant from, Instant to) {
    public static final Span ALWAYS = new Span(Instant.EPOCH, Instant.parse("3000-01-01T00:00:00Z"));

    public static Instant startOf(LocalDate day) {
        return day.atStartOfDay().toInstant(UTC);
    }

    /** The days or hours that lie wholly inside. It is empty if there are none. */
    Span whole(Grain grain) {
        Instant first = from.minusMillis(1).truncatedTo(grain.unit).plus(1, grain.unit);
        Instant end = to.truncatedTo(grain.unit);
        return first.isAfter(end) ? new Span(to, to) : new Span(first, end);
    }

    /** What is left before and after {@code inner}. */
    List<Span> around(Span inner) {
        return Stream.of(new Span(from, inner.from), new Span(inner.to, to))
                .filter(rest -> rest.from.isBefore(rest.to))
                .toList();
    }
}
