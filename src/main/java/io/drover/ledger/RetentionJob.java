package io.drover.ledger;

import io.drover.config.LiveConfig;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Deletes single calls and hourly totals past {@code retention}, a few at a time so that the ledger's writes get their turn. */
@Component
final class RetentionJob {
    private static final Logger log = LoggerFactory.getLogger(RetentionJob.class);
    private static final int AT_A_TIME = 10_000;

    private final CallTable calls;
    private final UsageTotalsTable totals;
    private final LiveConfig config;
    private final JumpTolerantClock clock;

    RetentionJob(CallTable calls, UsageTotalsTable totals, LiveConfig config, JumpTolerantClock clock) {
        this.calls = calls;
        this.totals = totals;
        this.config = config;
        this.clock = clock;
    }

    /** Of the time before this, only daily totals are kept. It is never before 1970, where ids do not sort. */
    Instant horizon() {
        return horizonAt(clock.instant());
    }

    private Instant horizonAt(Instant now) {
        Duration retention = config.current().settings().retention();
        return retention.toSeconds() < now.getEpochSecond() ? now.minus(retention) : Instant.EPOCH;
    }

    @Scheduled(fixedDelay = 1000, initialDelay = 1000)
    synchronized void prune() {
        try {
            Instant horizon = horizonAt(clock.earliest());
            calls.deleteBefore(horizon, AT_A_TIME);
            totals.deleteAnHourBefore(horizon);
        } catch (DataAccessException e) {
            log.debug("Old calls stay until the database answers", e);
        }
    }
}
