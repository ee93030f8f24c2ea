package io.drover.access;

import static java.util.Objects.requireNonNull;

import io.drover.config.Budget;
import io.drover.config.LiveConfig;
import io.drover.config.Team;
import io.drover.ledger.Bill;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;

/**
 * Publishes each team's cost and budget. The cost is that of this replica's calls, so it adds up across replicas. The
 * budget is shared, so every replica reports the whole of it, less all the spend that it knows of.
 */
@Component
public final class TeamMetrics {

    /** An issued key may name a team that is not configured, so the configuration does not bound their number. */
    static final int MAX_TEAMS = 1000;

    /** No team can have this label, since theirs are in lower case. */
    private static final String OVERFLOW_LABEL = "OTHER";

    private final MeterRegistry registry;
    private final BudgetService budgets;
    private final MultiGauge budgetGauges;
    private final MultiGauge budgetLeftGauges;
    private final Map<String, Counter> costs = new ConcurrentHashMap<>();

    TeamMetrics(MeterRegistry registry, BudgetService budgets, LiveConfig config) {
        this.registry = registry;
        this.budgets = budgets;
        this.budgetGauges = MultiGauge.builder("drover.team.budget.usd")
                .description("A team's budget, which all replicas share")
                .register(registry);
        this.budgetLeftGauges = MultiGauge.builder("drover.team.budget.left.usd")
                .description("What is left of a team's budget, which all replicas share")
                .register(registry);
        config.addListener(next -> () -> publish(next.settings().teams()));
    }

    /** @param team an empty string if the call's key has no team */
    public void charge(String team, Bill bill) {
        BigDecimal usd = bill.usd();
        if (!team.isEmpty() && usd != null && usd.signum() > 0) {
            String label = labelOf(team);
            costOf(costs.size() < MAX_TEAMS || costs.containsKey(label) ? label : OVERFLOW_LABEL)
                    .increment(usd.doubleValue());
        }
    }

    private void publish(List<Team> teams) {
        List<MultiGauge.Row<?>> budgetRows = new ArrayList<>();
        List<MultiGauge.Row<?>> leftRows = new ArrayList<>();
        for (Team team : teams) {
            // Prometheus sees no increase in a series' first sample, so the series begins at zero.
            costOf(labelOf(team.name()));
            Budget budget = team.budget();
            if (budget != null) {
                Tags tags = Tags.of(
                        "team", labelOf(team.name()), "period", budget.period().label());
                Payer payer = Payer.of(team);
                budgetRows.add(MultiGauge.Row.of(tags, budget::usd));
                leftRows.add(MultiGauge.Row.of(
                        tags, () -> requireNonNull(budgets.spendOf(payer).budgetLeftUsd())));
            }
        }
        budgetGauges.register(budgetRows, true);
        budgetLeftGauges.register(leftRows, true);
    }

    private Counter costOf(String label) {
        return costs.computeIfAbsent(label, team -> registry.counter("drover.team.cost.usd", "team", team));
    }

    private static String labelOf(String team) {
        return team.toLowerCase(Locale.ROOT);
    }
}
