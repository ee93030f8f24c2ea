package io.drover.access;

import io.drover.catalog.Budget;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** What one payer has spent in one period. A period is known by its start, so nothing is ever reset. */
record Counter(String holder, Budget.Period period, LocalDate start) {
    private static final List<Budget.Period> PERIODS = List.of(Budget.Period.values());

    static Counter of(String holder, Budget.Period period, LocalDate day) {
        return new Counter(holder, period, period.startOf(day));
    }

    /** Those of all periods, since a budget of any may be set later. */
    static List<Counter> allOf(List<Payer> payers, LocalDate day) {
        List<Counter> counters = new ArrayList<>();
        for (Payer payer : payers) {
            for (Budget.Period period : PERIODS) {
                counters.add(of(payer.holder(), period, day));
            }
        }
        return counters;
    }
}
