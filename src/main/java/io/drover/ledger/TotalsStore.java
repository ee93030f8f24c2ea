package io.drover.ledger;

import io.drover.store.Database;
import io.drover.store.DatabaseLock;
import io.drover.store.SharedDatabaseTask;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.stereotype.Component;

/**
 * Adds to the tables of totals without waiting for another replica. All replicas add to the same few rows, so only one
 * transaction at a time updates them. The others append pending rows, which readers add in, and which are merged moments
 * later. The totals thus keep the keys by which the first release reads and writes them. Every method blocks.
 */
@Component
public final class TotalsStore implements SchedulingConfigurer, AutoCloseable {

    private static final int MERGE_BATCH_ROWS = 20_000;
    private static final int MAX_MERGES_AT_CLOSE = 10;
    private static final String ANY_PENDING = Stream.of(TotalsTable.values())
            .map(TotalsTable::anyPending)
            .collect(Collectors.joining(" OR ", "SELECT ", ""));

    private final Database database;

    TotalsStore(Database database) {
        this.database = database;
    }

    /** Adds a row for each item. It must run in a transaction. */
    public <T> void add(TotalsTable table, Collection<T> items, Function<T, List<?>> columnValues) {
        if (!items.isEmpty()) {
            String sql = DatabaseLock.WRITE_TOTALS.tryAcquire(database) ? table.upsert() : table.insertPending();
            database.batch(sql, items, columnValues);
        }
    }

    /** Returns the {@code FROM} clause for reading a table. A key may have several rows there, so a query must sum them. */
    public String from(TotalsTable table) {
        return " FROM " + (database.isShared() ? table.withPendingRows() : table.table());
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar tasks) {
        SharedDatabaseTask.schedule(
                tasks, database, () -> mergePending(1, false), "Pending totals cannot be merged for now");
    }

    /** Leaves none of this replica's rows pending, because after a rollback no replica would read or merge them. */
    @Override
    public void close() {
        SharedDatabaseTask.runOnce(
                database,
                () -> mergePending(MAX_MERGES_AT_CLOSE, true),
                "Pending totals are left for another replica to merge");
    }

    private void mergePending(int maxMerges, boolean evenIfAnotherIsMerging) {
        for (int merges = 0; merges < maxMerges && hasPending(); merges++) {
            database.inTransaction(() -> {
                if (evenIfAnotherIsMerging || DatabaseLock.MERGE_TOTALS.tryAcquire(database)) {
                    mergeBatch();
                }
            });
        }
    }

    private boolean hasPending() {
        return database.jdbc().sql(ANY_PENDING).query(Boolean.class).single();
    }

    /** The merge waits for its lock, since busy importers might otherwise never leave it free. */
    private void mergeBatch() {
        DatabaseLock.WRITE_TOTALS.acquire(database);
        for (TotalsTable table : TotalsTable.values()) {
            database.jdbc().sql(table.mergePending(MERGE_BATCH_ROWS)).update();
        }
    }
}
