package io.drover.store;

import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.stereotype.Component;

/**
 * Checks every second whether PostgreSQL would accept a write, so that its health is known even when there are no
 * calls.
 */
@Component
public final class DatabaseProbe implements SchedulingConfigurer {
    private static final Logger log = LoggerFactory.getLogger(DatabaseProbe.class);
    /** A server that has gone silent holds a probe for minutes. It is reported as down after this time instead. */
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(6);

    private final Database database;
    private volatile String failureReason = "";
    private volatile long startedAtNanos;
    private volatile boolean running;

    DatabaseProbe(Database database) {
        this.database = database;
    }

    /** Returns why the database accepts no writes, or an empty string if it accepts them. */
    public String failureReason() {
        boolean timedOut = running && System.nanoTime() - startedAtNanos > PROBE_TIMEOUT.toNanos();
        return timedOut && failureReason.isEmpty() ? "it does not answer" : failureReason;
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar tasks) {
        if (database.isShared()) {
            tasks.addFixedDelayTask(this::probe, Duration.ofSeconds(1));
        }
    }

    private void probe() {
        startedAtNanos = System.nanoTime();
        running = true;
        try {
            database.jdbc().sql(Database.NO_OP_WRITE).update();
            if (!failureReason.isEmpty()) {
                log.info("The database takes writes again");
            }
            failureReason = "";
        } catch (DataAccessException e) {
            if (failureReason.isEmpty()) {
                log.error("The database takes no writes: {}", Database.describeError(e));
            }
            failureReason = Database.describeError(e);
        } finally {
            running = false;
        }
    }
}
