package io.drover.access;

import static java.time.ZoneOffset.UTC;

import io.drover.catalog.Budget;
import io.drover.ledger.Dimension;
import io.drover.ledger.TotalsTable;
import io.drover.store.Database;
import io.drover.store.Redis;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.DependsOn;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/** Raises this replica's accounts to what the ledger shows: at start, and from then on where other replicas write to it too. The ledger can only lag behind the truth, so this never counts a cost twice. */
@Component
@DependsOn("drain")
final class Reconciler implements SchedulingConfigurer {
    private static final Logger log = LoggerFactory.getLogger(Reconciler.class);
    private static final Duration USUALLY = Duration.ofSeconds(60);
    /** While there is no Redis to count in, and for as long afterwards as other replicas' calls may take to reach the ledger. */
    private static final Duration IN_DOUBT = Duration.ofSeconds(2);

    private static final Duration DOUBT_LASTS = Duration.ofSeconds(10);

    private final Budgets budgets;
    private final TotalsTable ledger;
    private final Database database;
    private final Redis redis;
    private final Clock clock;
    private Instant last;
    private Instant doubtEnds = Instant.MIN;
    private long gaps;

    Reconciler(Budgets budgets, TotalsTable ledger, Database database, Redis redis, Clock clock) {
        this.budgets = budgets;
        this.ledger = ledger;
        this.database = database;
        this.redis = redis;
        this.clock = clock;
        this.last = clock.instant();
        reconcile(last);
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar tasks) {
        if (database.isShared()) {
            tasks.addFixedDelayTask(this::follow, IN_DOUBT);
        }
    }

    private void follow() {
        Instant now = clock.instant();
        if (!redis.isUp() || redis.gaps() != gaps) {
            gaps = redis.gaps();
            doubtEnds = now.plus(DOUBT_LASTS);
        }
        if (!now.isBefore(doubtEnds) && now.isBefore(last.plus(USUALLY))) {
            return;
        }
        last = now;
        try {
            reconcile(now);
        } catch (DataAccessException | TransactionException e) {
            log.debug("Budgets go on from what this replica knows", e);
        }
    }

    private void reconcile(Instant now) {
        LocalDate today = LocalDate.ofInstant(now, UTC);
        Map<Counter, BigDecimal> totals = new HashMap<>();
        for (Dimension dimension : List.of(Dimension.KEY_ID, Dimension.TEAM, Dimension.TOTAL)) {
            for (Budget.Period period : Budget.Period.values()) {
                ledger.costsSince(dimension, period.startOf(today))
                        .forEach((id, usd) -> totals.merge(
                                Counter.of(Payer.holder(dimension, id), period, today), usd, BigDecimal::add));
            }
        }
        budgets.raise(totals);
    }
}
