package io.drover.store;

import io.drover.config.ConfigException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.transaction.TransactionException;

/**
 * Repeats work that is needed only because other replicas write to the database, such as reading their changes. It warns once
 * for each outage. SQLite has no other writer, so the work never runs there.
 */
public final class SharedDatabaseTask {
    private static final Logger log = LoggerFactory.getLogger(SharedDatabaseTask.class);
    private static final Duration INTERVAL = Duration.ofMillis(500);

    private final Runnable work;
    private final String warning;
    private boolean failing;

    private SharedDatabaseTask(Runnable work, String warning) {
        this.work = work;
        this.warning = warning;
    }

    /** @param warning what it means that {@code work} fails, without a full stop */
    public static void schedule(ScheduledTaskRegistrar tasks, Database database, Runnable work, String warning) {
        if (database.isShared()) {
            tasks.addFixedDelayTask(new SharedDatabaseTask(work, warning)::run, INTERVAL);
        }
    }

    /** Runs the work now, on the same terms. This method blocks. */
    public static void runOnce(Database database, Runnable work, String warning) {
        if (database.isShared()) {
            new SharedDatabaseTask(work, warning).run();
        }
    }

    private void run() {
        try {
            work.run();
            failing = false;
        } catch (DataAccessException | TransactionException | ConfigException e) {
            if (!failing) {
                log.warn("{}: {}", warning, Database.describeError(e));
            }
            failing = true;
        }
    }
}
