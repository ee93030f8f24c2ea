package io.drover.config;

import static java.time.ZoneOffset.UTC;

import com.fasterxml.jackson.annotation.JsonValue;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.Digits;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.PositiveOrZero;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Locale;
import java.util.Optional;

/** The most that a key, a team, a person or all keys together may spend in each period. */
public record Budget(
        @NotNull(message = Settings.REQUIRED_MESSAGE)
        @PositiveOrZero
        @DecimalMax(value = "1000000000", inclusive = false, message = "must be below a billion")
        @Digits(integer = Integer.MAX_VALUE, fraction = 40, message = "must have 40 decimals at most")
        BigDecimal usd,

        @NotNull(message = "is missing; add day, week, month or total")
        Period period) {

    /** The period after which a budget renews. Each begins at midnight UTC, and a week on Monday. */
    public enum Period {
        DAY,
        WEEK,
        MONTH,
        TOTAL;

        /** Returns the first day of the period that contains {@code day}. */
        public LocalDate startOf(LocalDate day) {
            return switch (this) {
                case DAY -> day;
                case WEEK -> day.with(DayOfWeek.MONDAY);
                case MONTH -> day.withDayOfMonth(1);
                case TOTAL -> LocalDate.EPOCH;
            };
        }

        public Optional<Instant> renewalAfter(LocalDate day) {
            Optional<LocalDate> next = switch (this) {
                case DAY -> Optional.of(day.plusDays(1));
                case WEEK -> Optional.of(startOf(day).plusWeeks(1));
                case MONTH -> Optional.of(startOf(day).plusMonths(1));
                case TOTAL -> Optional.empty();
            };
            return next.map(first -> first.atStartOfDay().toInstant(UTC));
        }

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public String describe() {
        return "$" + usd.stripTrailingZeros().toPlainString()
                + (period == Period.TOTAL ? " in total" : " a " + period.label());
    }
}
