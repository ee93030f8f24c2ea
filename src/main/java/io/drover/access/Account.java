package io.drover.access;

import io.drover.catalog.Budget;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.EnumMap;
import java.util.Map;

/** One payer's spend in the latest day and month, and in all. A period is known by its start, so nothing is ever reset. */
final class Account {
    private final Map<Budget.Period, LocalDate> starts = new EnumMap<>(Budget.Period.class);
    private final Map<Budget.Period, BigDecimal> spent = new EnumMap<>(Budget.Period.class);
    private BigDecimal reserved = BigDecimal.ZERO;

    BigDecimal spent(Budget.Period period, LocalDate day) {
        return period.startOf(day).equals(starts.get(period))
                ? spent.getOrDefault(period, BigDecimal.ZERO)
                : BigDecimal.ZERO;
    }

    /** A call that began before midnight and ends after it belongs to a period that no longer matters. */
    void add(Budget.Period period, LocalDate day, BigDecimal usd) {
        LocalDate start = period.startOf(day);
        if (!start.isBefore(starts.getOrDefault(period, start))) {
            spent.put(period, spent(period, day).add(usd));
            starts.put(period, start);
        }
    }

    BigDecimal reserved() {
        return reserved;
    }

    void reserve(BigDecimal usd) {
        reserved = reserved.add(usd);
    }
}
