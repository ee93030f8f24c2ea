package io.drover.ledger;

import io.drover.config.LiveConfig;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Deletes the calls and hourly totals that are older than {@code retention}. It deletes in small batches, so that the
 * ledger's writes are not held up.
 */
@Component
final class RetentionJob {
    private static final Logger log = LoggerFactory.getLogger(RetentionJob.class);
    private static final int DELETE_BATCH_ROWS = 10_000;

    private final CallRepository callRepository;
    private final UsageTotalsRepository totalsRepository;
    private final LiveConfig config;
    private final JumpTolerantClock clock;

    RetentionJob(
            CallRepository callRepository,
            UsageTotalsRepository totalsRepository,
            LiveConfig config,
            JumpTolerantClock clock) {
        this.callRepository = callRepository;
        this.totalsRepository = totalsRepository;
        this.config = config;
        this.clock = clock;
    }

    /**
     * Returns the time before which only daily totals are stored. It is never before 1970, because ids do not sort
     * before then.
     */
    Instant cutoff() {
        return cutoffAt(clock.instant());
    }

    private Instant cutoffAt(Instant now) {
        Duration retention = config.current().settings().retention();
        return retention.toSeconds() < now.getEpochSecond() ? now.minus(retention) : Instant.EPOCH;
    }

    @Scheduled(fixedDelay = 1000, initialDelay = 1000)
    synchronized void prune() {
        try {
            Instant cutoff = cutoffAt(clock.earliest());
            callRepository.deleteBefore(cutoff, DELETE_BATCH_ROWS);
            totalsRepository.deleteOldestHourBefore(cutoff);
        } catch (DataAccessException e) {
            log.debug("Old calls stay until the database answers", e);
        }
    }
}
