package io.drover.ledger;

import io.drover.catalog.LiveConfig;
import java.time.Clock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Deletes single calls that are older than {@code retention}, a few at a time so that the ledger's writes get their turn. */
@Component
final class Retention {
    private static final Logger log = LoggerFactory.getLogger(Retention.class);
    private static final int AT_A_TIME = 10_000;

    private final CallTable calls;
    private final LiveConfig config;
    private final Clock clock;

    Retention(CallTable calls, LiveConfig config, Clock clock) {
        this.calls = calls;
        this.config = config;
        this.clock = clock;
    }

    @Scheduled(fixedDelay = 1000, initialDelay = 1000)
    void prune() {
        try {
            calls.deleteBefore(clock.instant().minus(config.current().settings().retention()), AT_A_TIME);
        } catch (DataAccessException e) {
            log.debug("Old calls stay until the database answers", e);
        }
    }
}
