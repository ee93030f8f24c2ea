package io.drover.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.config.LiveConfig;
import io.drover.conversation.Usage;
import io.drover.ledger.Bill;
import io.drover.testing.GatewayTest;
import io.drover.testing.MetricsScrape;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests the metrics of a team's cost and budget. A call to {@code m} costs $0.00007. */
class TeamMetricsTest extends GatewayTest {
    private static final String COST = "drover_team_cost_usd_total";
    private static final String BUDGET = "drover_team_budget_usd";
    private static final String LEFT = "drover_team_budget_left_usd";

    @Test
    void teamsThatDifferInLetterCaseAreOneSeries() {
        serve("openai");

        drover.issueKey("'name': 'metered-1', 'team': 'Metered'").client().chat("m");
        drover.issueKey("'name': 'metered-2', 'team': 'METERED'").client().chat("m");

        awaitMetricIncrease(0.00014, COST, "team=metered");
        assertThat(drover.scrape().text()).doesNotContain("Metered", "METERED");
        assertThat(drover.scrape().series(LEFT, "team=metered")).isEmpty();
    }

    @Test
    void theBudgetLeftFollowsCallsAndReloads() {
        serve("openai", "teams: [{name: Gauged, budget: {usd: 1, period: total}}]");
        assertThat(drover.scrape().series(COST, "team=gauged")).hasSize(1);

        drover.issueKey("'name': 'gauged', 'team': 'gauged'").client().chat("m");

        awaitMetricIncrease(0.99993, LEFT, "team=gauged", "period=total");

        serve("openai", "teams: [{name: GAUGED, budget: {usd: 2, period: total}}]");
        MetricsScrape raised = drover.scrape();
        assertThat(raised.sum(BUDGET, "team=gauged")).isEqualTo(2);
        assertThat(raised.sum(LEFT, "team=gauged")).isEqualTo(1.99993);

        serve("openai");
        assertThat(drover.scrape().series(LEFT, "team=gauged")).isEmpty();
    }

    @Test
    void teamsPastTheLimitAreCountedTogether() {
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        TeamMetrics metrics =
                new TeamMetrics(registry, drover.bean(BudgetService.class), drover.bean(LiveConfig.class));
        Bill dollar = new Bill(Usage.of(1, 1), BigDecimal.ONE, false, false, null, List.of());

        for (int i = 0; i < TeamMetrics.MAX_TEAMS + 3; i++) {
            metrics.charge("team-" + i, dollar);
        }
        metrics.charge("Team-0", dollar);

        assertThat(registry.get("drover.team.cost.usd").counters()).hasSize(TeamMetrics.MAX_TEAMS + 1);
        assertThat(registry.counter("drover.team.cost.usd", "team", "OTHER").count())
                .isEqualTo(3);
        assertThat(registry.counter("drover.team.cost.usd", "team", "team-0").count())
                .isEqualTo(2);
    }
}
