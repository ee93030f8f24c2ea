package io.drover.access;

import static java.time.ZoneOffset.UTC;

import io.drover.common.CallFailure;
import io.drover.config.Budget;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Refuses a request that is free of charge, such as storing a conversation, if its key or team has
 * spent its budget.
 */
@Component
public final class ExhaustedBudgetGuard {
    private final BudgetService budgets;
    private final Clock clock;

    ExhaustedBudgetGuard(BudgetService budgets, Clock clock) {
        this.budgets = budgets;
        this.clock = clock;
    }

    /**
     * Fails with a {@link CallFailure} if one of the payers has spent its budget. Money that is
     * only reserved does not count. The result may arrive on another thread.
     */
    public Mono<Void> requireBudgetLeft(List<Payer> payers) {
        return Payer.anyHasBudget(payers)
                ? budgets.refreshSpend(payers).then(Mono.fromRunnable(() -> payers.forEach(this::check)))
                : Mono.empty();
    }

    private void check(Payer payer) {
        Budget budget = payer.budget();
        BigDecimal left = budgets.spendOf(payer).budgetLeftUsd();
        if (budget != null && left != null && left.signum() == 0) {
            throw BudgetPolicy.spentFailure(payer, budget, LocalDate.ofInstant(clock.instant(), UTC));
        }
    }
}
