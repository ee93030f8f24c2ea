package io.drover.common;

import static java.time.ZoneOffset.UTC;

import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;

/** A day in UTC, or an instant, as a caller wrote it. For an instant, both ends are the same. */
public record DateOrInstant(Instant start, Instant end) {
    private static final String SUPPORTED_YEARS = "(19[7-9]|2\\d\\d)\\d-.*";

    /** @throws CallFailure that names {@code field}, if it is neither */
    public static DateOrInstant parse(String field, String text) {
        // The plus of an offset arrives as a space if nobody escaped it in a query.
        String normalized =
                text.strip().replaceFirst(" (?=\\d\\d:\\d\\d$)", "+").replace(' ', 'T');
        if (normalized.matches(SUPPORTED_YEARS)) {
            try {
                if (normalized.length() == "2026-01-31".length()) {
                    Instant start = LocalDate.parse(normalized).atStartOfDay().toInstant(UTC);
                    return new DateOrInstant(start, start.plus(1, ChronoUnit.DAYS));
                }
                Instant instant = OffsetDateTime.parse(normalized).toInstant().truncatedTo(ChronoUnit.MILLIS);
                // An offset can move it out of those years, and then it could not be read back.
                if (instant.toString().matches(SUPPORTED_YEARS)) {
                    return new DateOrInstant(instant, instant);
                }
            } catch (DateTimeParseException e) {
                throw invalidValue(field);
            }
        }
        throw invalidValue(field);
    }

    private static CallFailure invalidValue(String field) {
        return FailureKind.BAD_REQUEST.because(
                field + " must be a date such as 2027-01-31, or a time with its zone such as 2027-01-31T18:00:00Z.");
    }
}
