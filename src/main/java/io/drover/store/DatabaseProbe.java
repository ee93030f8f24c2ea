package io.drover.store;

import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.stereotype.Component;

/** Asks PostgreSQL every second whether it would take a write, so that its health is known even when no calls flow. */
@Component
public final class DatabaseProbe implements SchedulingConfigurer {
    private static final Logger log = LoggerFactory.getLogger(DatabaseProbe.class);
    /** A server that has gone silent holds a probe for minutes, which is too long to go on reporting it as up. */
    private static final Duration LONGEST_PROBE = Duration.ofSeconds(6);

    private final Database database;
    private volatile String fault = "";
    private volatile long begunAt;
    private volatile boolean running;

    DatabaseProbe(Database database) {
        this.database = database;
    }

    /** Why the database takes no writes; empty if it does. */
    public String fault() {
        boolean silent = running && System.nanoTime() - begunAt > LONGEST_PROBE.toNanos();
        return silent && fault.isEmpty() ? "it does not answer" : fault;
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar tasks) {
        if (database.isShared()) {
            tasks.addFixedDelayTask(this::probe, Duration.ofSeconds(1));
        }
    }

    private void probe() {
        begunAt = System.nanoTime();
        running = true;
        try {
            database.jdbc().sql(Database.EMPTY_WRITE).update();
            if (!fault.isEmpty()) {
                log.info("The database takes writes again");
            }
            fault = "";
        } catch (DataAccessException e) {
            if (fault.isEmpty()) {
                log.error("The database takes no writes: {}", Database.reasonOf(e));
            }
            fault = Database.reasonOf(e);
        } finally {
            running = false;
        }
    }
}
