package io.drover.store;

import java.util.function.LongFunction;

/**
 * A row that numbers the changes to one kind of data, so that a replica can tell what it has missed. Its lock also makes
 * those changes take turns, on all replicas. Every method blocks.
 */
public enum RevisionCounter {
    KEYS_AND_USERS("key_revision", "UPDATE key_revision SET latest = latest + 1"),
    TEAMS_AND_MODELS("config_revision"),
    DEPLOYMENTS("deployment_revision");

    private final String table;
    private final String increment;

    /** Such a table gets its row at the first change. */
    RevisionCounter(String table) {
        this(
                table,
                "INSERT INTO %1$s (id, latest) VALUES (1, 1) ON CONFLICT (id) DO UPDATE SET latest = %1$s.latest + 1"
                        .formatted(table));
    }

    RevisionCounter(String table, String increment) {
        this.table = table;
        this.increment = increment;
    }

    public long latest(Database database) {
        return database.jdbc()
                .sql("SELECT COALESCE(MAX(latest), 0) FROM " + table)
                .query(Long.class)
                .single();
    }

    /** Runs a change in a transaction that waits for all other changes of this kind, and passes it the change's number. */
    public <T> T inNextRevision(Database database, LongFunction<T> change) {
        return database.fromTransaction(() -> {
            database.jdbc().sql(increment).update();
            return change.apply(latest(database));
        });
    }
}
