package io.drover.common;

import static java.time.ZoneOffset.UTC;

import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;

/** A whole day in UTC or a single instant, parsed from a caller's input. For an instant, the start equals the end. */
public record DateOrInstant(Instant start, Instant end) {
    private static final String SUPPORTED_YEARS = "(19[7-9]|2\\d\\d)\\d-.*";

    /**
     * Parses an ISO date, or an ISO time with an offset.
     *
     * @throws CallFailure if the text is neither; its message names {@code field}
     */
    public static DateOrInstant parse(String field, String text) {
        // The plus sign of an offset arrives as a space if the caller did not escape it in a query.
        String normalized =
                text.strip().replaceFirst(" (?=\\d\\d:\\d\\d$)", "+").replace(' ', 'T');
        if (normalized.matches(SUPPORTED_YEARS)) {
            try {
                if (normalized.length() == "2026-01-31".length()) {
                    Instant start = LocalDate.parse(normalized).atStartOfDay().toInstant(UTC);
                    return new DateOrInstant(start, start.plus(1, ChronoUnit.DAYS));
                }
                Instant instant = OffsetDateTime.parse(normalized).toInstant().truncatedTo(ChronoUnit.MILLIS);
                // An offset can move the instant out of the supported years, where it could not be parsed again.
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
