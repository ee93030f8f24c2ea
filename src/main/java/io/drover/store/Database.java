package io.drover.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.drover.catalog.LiveConfig;
import io.drover.catalog.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.flywaydb.core.Flyway;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import org.sqlite.SQLiteConfig;

/** The SQLite file under {@code data-dir}, migrated to this release. */
@Component
public final class Database implements AutoCloseable {
    private static final int CONNECTIONS = 4;
    private static final int BUSY_TIMEOUT_MILLIS = 5000;

    private final HikariDataSource pool;
    private final JdbcClient jdbc;
    private final TransactionTemplate transactions;

    public Database(LiveConfig config) {
        Snapshot snapshot = config.current();
        Path directory = snapshot.settings().dataDir();
        try {
            Files.createDirectories(directory);
            pool = open(directory.resolve("drover.db"));
            Flyway.configure().dataSource(pool).load().migrate();
        } catch (IOException | RuntimeException e) {
            throw snapshot.file()
                    .fault(
                            "drover.data-dir",
                            "is %s, where the database cannot be opened (%s). Name a folder that Drover may write to."
                                    .formatted(directory, NestedExceptionUtils.getMostSpecificCause(e)));
        }
        jdbc = JdbcClient.create(pool);
        transactions = new TransactionTemplate(new DataSourceTransactionManager(pool));
    }

    /** Blocks. */
    public JdbcClient jdbc() {
        return jdbc;
    }

    /** Blocks. */
    public void inTransaction(Runnable work) {
        transactions.executeWithoutResult(status -> work.run());
    }

    @Override
    public void close() {
        pool.close();
    }

    private static HikariDataSource open(Path file) {
        SQLiteConfig sqlite = new SQLiteConfig();
        sqlite.setJournalMode(SQLiteConfig.JournalMode.WAL);
        sqlite.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
        // A transaction that began by reading cannot wait for the write lock, and would fail at once.
        sqlite.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        HikariConfig hikari = new HikariConfig();
        hikari.setJdbcUrl("jdbc:sqlite:" + file.toAbsolutePath().toUri());
        hikari.setDataSourceProperties(sqlite.toProperties());
        hikari.setMaximumPoolSize(CONNECTIONS);
        return new HikariDataSource(hikari);
    }
}
