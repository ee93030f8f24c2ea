package io.drover.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.drover.config.ConfigException;
import io.drover.config.ConfigFile;
import java.util.Map;
import java.util.Properties;
import org.flywaydb.core.Flyway;
import org.springframework.core.NestedExceptionUtils;
import org.sqlite.NativeLibraryNotFoundException;
import org.sqlite.SQLiteConfig;

/**
 * Opens a connection pool on SQLite or PostgreSQL, and migrates the schema to this release. Both use the same
 * migrations.
 */
final class DatabaseEngine {
    private static final int POOL_SIZE = 8;
    private static final int TIMEOUT_MILLIS = 5000;

    private DatabaseEngine() {}

    static HikariDataSource openSqlite(DataDirectory dataDirectory) {
        SQLiteConfig sqlite = new SQLiteConfig();
        sqlite.setJournalMode(SQLiteConfig.JournalMode.WAL);
        // A journal segment is deleted once its import is committed, so a commit must survive a power cut.
        sqlite.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        sqlite.setBusyTimeout(TIMEOUT_MILLIS);
        sqlite.setGetGeneratedKeys(false);
        // Without this, a deleted conversation would stay readable in the file's free pages.
        sqlite.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
        try {
            return openAndMigrate(
                    "jdbc:sqlite:" + dataDirectory.databaseFile().toUri(), sqlite.toProperties(), "WITHOUT ROWID");
        } catch (RuntimeException e) {
            if (NestedExceptionUtils.getMostSpecificCause(e) instanceof NativeLibraryNotFoundException) {
                throw new ConfigException(
                        "SQLite's library cannot be run from the temporary folder. Name a writable folder that is not mounted noexec, with java -Dorg.sqlite.tmpdir=<folder>.");
            }
            throw dataDirectory.unusableError(e);
        }
    }

    /**
     * Flyway takes an advisory lock, so replicas may start together. The lock ends with its transaction, as a
     * connection pooler requires.
     */
    static HikariDataSource openPostgres(String url, ConfigFile file) {
        if (url.matches("(?i).*[?&]reWriteBatchedInserts=true.*")) {
            throw file.error(
                    "drover.database-url",
                    "sets reWriteBatchedInserts, which hides from the ledger which calls are new. Remove it.");
        }
        // The driver would treat the user and password as part of the host, and would print them in its error.
        if (url.matches("[^?]*@.*")) {
            throw file.error(
                    "drover.database-url",
                    "has a user or password before its host. Write them at the end, as ?user=…&password=….");
        }
        Properties defaults = new Properties();
        defaults.setProperty("ApplicationName", "drover");
        defaults.setProperty("connectTimeout", "5");
        // Without this timeout, a server that vanished without closing the connection would hold a thread for ever.
        defaults.setProperty("socketTimeout", "120");
        // Of several hosts, the driver prefers the one that can write. A standby is better than none, because keys can
        // be read there.
        defaults.setProperty("targetServerType", "preferPrimary");
        defaults.setProperty("hostRecheckSeconds", "1");
        // A named statement belongs to one server connection, and a pooler may switch connections between transactions.
        defaults.setProperty("prepareThreshold", "0");
        // The details of a server's error quote rows, which may hold a conversation.
        defaults.setProperty("logServerErrorDetail", "false");
        try {
            return openAndMigrate(url, defaults, "");
        } catch (RuntimeException e) {
            String reason = Database.describeError(e);
            throw file.error(
                    "drover.database-url",
                    "names a PostgreSQL that cannot be used (%s). Check its host, database, user and password, and that the user may create tables."
                            .formatted(reason.contains("jdbc:") ? "the URL is malformed" : reason));
        }
    }

    private static HikariDataSource openAndMigrate(String url, Properties properties, String clusteredTableClause) {
        HikariConfig hikari = new HikariConfig();
        hikari.setJdbcUrl(url);
        hikari.setDataSourceProperties(properties);
        hikari.setMaximumPoolSize(POOL_SIZE);
        hikari.setMinimumIdle(1);
        hikari.setConnectionTimeout(TIMEOUT_MILLIS);
        hikari.setValidationTimeout(TIMEOUT_MILLIS / 2);
        HikariDataSource pool = new HikariDataSource(hikari);
        try {
            Flyway.configure()
                    .dataSource(pool)
                    .placeholders(Map.of("clustered", clusteredTableClause))
                    .lockRetryCount(-1)
                    .load()
                    .migrate();
            return pool;
        } catch (RuntimeException e) {
            pool.close();
            throw e;
        }
    }
}
