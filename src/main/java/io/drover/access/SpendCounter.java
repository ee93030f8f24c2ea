package io.drover.access;

import io.drover.config.Budget;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** What one payer has spent in one period. A period is known by its start, so nothing is ever reset. */
record SpendCounter(String counterId, Budget.Period period, LocalDate start) {
    private static final List<Budget.Period> PERIODS = List.of(Budget.Period.values());

    static SpendCounter of(String counterId, Budget.Period period, LocalDate day) {
        return new SpendCounter(counterId, period, period.startOf(day));
    }

    /** Those of all periods, since a budget of any may be set later. */
    static List<SpendCounter> allOf(List<Payer> payers, LocalDate day) {
        List<SpendCounter> counters = new ArrayList<>();
        for (Payer payer : payers) {
            for (Budget.Period period : PERIODS) {
                counters.add(of(payer.counterId(), period, day));
            }
        }
        return counters;
    }
}
