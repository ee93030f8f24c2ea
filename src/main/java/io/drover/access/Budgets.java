package io.drover.access;

import static java.time.ZoneOffset.UTC;

import io.drover.catalog.Alerting;
import io.drover.catalog.Budget;
import io.drover.catalog.LiveConfig;
import io.drover.conversation.CallFailure;
import io.drover.conversation.Incident;
import io.drover.ledger.DailyUsage;
import io.drover.ledger.Dimension;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.DependsOn;
import org.springframework.stereotype.Component;

/** What each key and team has spent and reserved. It is rebuilt from the ledger at start. */
@Component
@DependsOn("drain")
public final class Budgets {
    /** Money that is held for one attempt. */
    public interface Hold {
        /** Gives the reservation back, and charges what the attempt did cost. To be called once. */
        void settle(BigDecimal usd);
    }

    private static final Budget.Period[] PERIODS = Budget.Period.values();

    private final LiveConfig config;
    private final Clock clock;
    private final ApplicationEventPublisher events;
    private final Map<String, Account> accounts = new HashMap<>();

    Budgets(DailyUsage ledger, LiveConfig config, Clock clock, ApplicationEventPublisher events) {
        this.config = config;
        this.clock = clock;
        this.events = events;
        LocalDate today = LocalDate.ofInstant(clock.instant(), UTC);
        for (Dimension dimension : List.of(Dimension.KEY_ID, Dimension.TEAM, Dimension.TOTAL)) {
            for (Budget.Period period : PERIODS) {
                ledger.costsSince(dimension, period.startOf(today))
                        .forEach((id, usd) ->
                                account(Payer.holder(dimension, id)).add(period, today, usd));
            }
        }
    }

    /** Why an attempt that began now would be refused. */
    public synchronized Optional<CallFailure> refusal(List<Payer> payers, LocalDate day) {
        for (Payer payer : payers) {
            Budget budget = payer.budget();
            if (budget != null) {
                Account account = account(payer.holder());
                Optional<CallFailure> refusal =
                        BudgetRule.refusal(payer, budget, account.spent(budget.period(), day), account.reserved(), day);
                if (refusal.isPresent()) {
                    return refusal;
                }
            }
        }
        return Optional.empty();
    }

    /**
     * Reserves with all of the payers, or with none.
     *
     * @param day on which the call began, as in the ledger
     * @throws CallFailure if a budget is spent or reserved
     */
    public synchronized Hold reserve(List<Payer> payers, BigDecimal worstCase, LocalDate day) {
        refusal(payers, day).ifPresent(refusal -> {
            throw refusal;
        });
        payers.forEach(payer -> account(payer.holder()).reserve(worstCase));
        return usd -> settle(payers, worstCase, usd, day).forEach(events::publishEvent);
    }

    public synchronized Spend spendOf(Payer payer) {
        LocalDate today = LocalDate.ofInstant(clock.instant(), UTC);
        Account account = account(payer.holder());
        return Spend.of(period -> account.spent(period, today), account.reserved(), payer.budget(), today);
    }

    private synchronized List<Incident> settle(List<Payer> payers, BigDecimal reserved, BigDecimal usd, LocalDate day) {
        List<Incident> incidents = new ArrayList<>(0);
        for (Payer payer : payers) {
            account(payer.holder()).reserve(reserved.negate());
            charge(payer, payer.budget(), usd, day).ifPresent(incidents::add);
        }
        Alerting alerting = config.current().alerting();
        BigDecimal threshold = alerting == null ? null : alerting.dailyCostUsd();
        charge(Payer.EVERYONE, threshold == null ? null : new Budget(threshold, Budget.Period.DAY), usd, day)
                .ifPresent(incidents::add);
        return incidents;
    }

    private Optional<Incident> charge(Payer payer, @Nullable Budget budget, BigDecimal usd, LocalDate day) {
        Account account = account(payer.holder());
        BigDecimal before = budget == null ? BigDecimal.ZERO : account.spent(budget.period(), day);
        for (Budget.Period period : PERIODS) {
            account.add(period, day, usd);
        }
        return budget == null
                ? Optional.empty()
                : BudgetRule.crossing(payer, budget, before, account.spent(budget.period(), day));
    }

    private Account account(String holder) {
        return accounts.computeIfAbsent(holder, unused -> new Account());
    }
}
