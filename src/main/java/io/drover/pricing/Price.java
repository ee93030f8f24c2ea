package io.drover.pricing;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A model's rates, and the conditions under which others replace them. */
public record Price(
        TokenRates standard,
        @Nullable LongContext longContext,
        @Nullable ScheduledChange scheduled,
        @Nullable OffPeak offPeak) {

    /** Rates that apply to the whole call once its input, cached or not, exceeds {@code aboveTokens}. */
    public record LongContext(long aboveTokens, TokenRates rates) {}

    /** Announced rates, which apply from midnight UTC at the start of {@code from}. */
    public record ScheduledChange(LocalDate from, TokenRates rates) {}

    /**
     * Rates that apply outside the {@code peakHours} (UTC) of the {@code peakDays}. Public holidays are not considered.
     */
    public record OffPeak(Set<DayOfWeek> peakDays, Set<Integer> peakHours, TokenRates rates) {

        boolean appliesAt(Instant at) {
            OffsetDateTime utc = at.atOffset(ZoneOffset.UTC);
            return !peakDays.contains(utc.getDayOfWeek()) || !peakHours.contains(utc.getHour());
        }
    }

    public TokenRates ratesFor(long allInputTokens, Instant at) {
        if (longContext != null && allInputTokens > longContext.aboveTokens()) {
            return longContext.rates();
        }
        if (offPeak != null && offPeak.appliesAt(at)) {
            return offPeak.rates();
        }
        if (scheduled != null && !LocalDate.ofInstant(at, ZoneOffset.UTC).isBefore(scheduled.from())) {
            return scheduled.rates();
        }
        return standard;
    }

    public boolean isZero() {
        return standard.isZero()
                && (longContext == null || longContext.rates().isZero())
                && (scheduled == null || scheduled.rates().isZero())
                && (offPeak == null || offPeak.rates().isZero());
    }
}
