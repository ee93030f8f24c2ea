package io.drover.store;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import io.drover.common.FailureKind;
import io.drover.config.LiveConfig;
import java.nio.file.Files;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.support.SQLExceptionTranslator;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.support.TransactionCallback;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * Gives access to the PostgreSQL of {@code database-url}, or else to the SQLite file under {@code data-dir}. It owns
 * the connection pool, and the threads on which requests wait for the database.
 */
@Component
public final class Database implements AutoCloseable {
    /** This statement needs the locks and permissions of a write, but changes nothing. */
    static final String NO_OP_WRITE = "UPDATE key_revision SET latest = latest WHERE 1 = 0";

    /**
     * Without these timeouts, a replica that vanished during a transaction would keep its locks, including those on
     * today's totals, until TCP gave up on its connection.
     */
    private static final String SET_TIMEOUTS =
            "SET LOCAL idle_in_transaction_session_timeout = '15s'; SET LOCAL lock_timeout = '30s'";

    private static final String READ_ONLY_SQL_STATE = "25006";
    private static final Logger log = LoggerFactory.getLogger(Database.class);
    /** There are fewer threads than connections, so that slow reports cannot hold up the ledger. */
    private static final int THREADS = 4;

    private static final int MAX_QUEUED_TASKS_PER_THREAD = 2500;

    private static final Duration QUEUE_TIMEOUT = Duration.ofSeconds(5);

    private final boolean shared;
    private final HikariDataSource pool;
    private final JdbcTemplate template;
    private final JdbcClient jdbc;
    private final TransactionTemplate transactions;
    private final Scheduler scheduler =
            Schedulers.newBoundedElastic(THREADS, MAX_QUEUED_TASKS_PER_THREAD, "database", 60, true);

    public Database(DataDirectory dataDirectory, LiveConfig config) {
        String url = config.current().settings().databaseUrl();
        shared = url != null;
        pool = url == null
                ? DatabaseEngine.openSqlite(dataDirectory)
                : DatabaseEngine.openPostgres(url, config.current().file());
        if (shared && Files.exists(dataDirectory.databaseFile())) {
            log.warn(
                    "{} is not used, since database-url is set. The command move-to-postgres brings its data over.",
                    dataDirectory.databaseFile());
        }
        template = new JdbcTemplate(pool);
        SQLExceptionTranslator defaultTranslator = template.getExceptionTranslator();
        template.setExceptionTranslator((task, sql, error) -> {
            // After a failover, connections to the former primary stay valid, so the pool must drop them.
            if (isReadOnly(error)) {
                pool.getHikariPoolMXBean().softEvictConnections();
            }
            return defaultTranslator.translate(task, sql, error);
        });
        jdbc = JdbcClient.create(template);
        transactions = new TransactionTemplate(
                shared ? new DataSourceTransactionManager(pool) : new SqliteTransactionManager(pool));
    }

    /** Returns whether other replicas may write to the database, which is so with PostgreSQL. */
    public boolean isShared() {
        return shared;
    }

    /** Returns the client for running statements. Its calls block, so they must not be made on an event loop. */
    public JdbcClient jdbc() {
        return jdbc;
    }

    /** Runs the statement once for each item, and returns how many rows each run changed. This method blocks. */
    public <T> int[] batch(String sql, Collection<T> items, Function<T, List<?>> parameters) {
        if (items.isEmpty()) {
            return new int[0];
        }
        return requireNonNull(template.execute(sql, (PreparedStatement statement) -> {
            for (T item : items) {
                int index = 1;
                for (Object value : parameters.apply(item)) {
                    statement.setObject(index++, value);
                }
                statement.addBatch();
            }
            return statement.executeBatch();
        }));
    }

    /** Runs the work in one transaction. This method blocks. */
    public void inTransaction(Runnable work) {
        fromTransaction(() -> {
            work.run();
            return true;
        });
    }

    /** Runs the work in one transaction, and returns its result. This method blocks. */
    public <T> T fromTransaction(Supplier<T> work) {
        AtomicBoolean workStarted = new AtomicBoolean();
        TransactionCallback<T> transaction = status -> {
            if (shared) {
                template.execute(SET_TIMEOUTS + "; " + NO_OP_WRITE);
            }
            workStarted.set(true);
            return work.get();
        };
        try {
            return requireNonNull(transactions.execute(transaction));
        } catch (DataAccessException e) {
            if (workStarted.get() || !isReadOnly(e.getMostSpecificCause())) {
                throw e;
            }
            // None of the work has run, so it is safe to try again. A new connection may reach the new primary.
            return requireNonNull(transactions.execute(transaction));
        }
    }

    /** Removes the old versions of deleted rows that SQLite's log still holds. This method blocks. */
    public void truncateWriteAheadLog() {
        if (!shared) {
            template.execute("PRAGMA wal_checkpoint(TRUNCATE)");
        }
    }

    private static boolean isReadOnly(Throwable error) {
        return error instanceof SQLException sqlError && READ_ONLY_SQL_STATE.equals(sqlError.getSQLState());
    }

    /**
     * Runs blocking work for a request, off the event loops. If the database does not answer, the result fails with a
     * 503.
     */
    public <T> Mono<T> call(Supplier<T> work) {
        return Mono.defer(() -> {
                    long queuedAt = System.nanoTime();
                    return Mono.fromSupplier(() -> {
                                // While the database is down, each task takes seconds to fail. Without this check the
                                // queue would only grow.
                                if (System.nanoTime() - queuedAt > QUEUE_TIMEOUT.toNanos()) {
                                    throw new RejectedExecutionException("it waited too long for its turn");
                                }
                                return work.get();
                            })
                            .subscribeOn(scheduler);
                })
                .onErrorMap(
                        error -> error instanceof DataAccessException
                                || error instanceof TransactionException
                                || error instanceof RejectedExecutionException,
                        error -> {
                            log.warn("A request could not use the database: {}", describeError(error));
                            return FailureKind.DATABASE_DOWN.because(
                                    "Drover's database is busy or cannot be reached. Try again shortly.");
                        });
    }

    /** Does the same for work that has no result. */
    public Mono<Void> run(Runnable work) {
        return call(() -> {
                    work.run();
                    return true;
                })
                .then();
    }

    /** Returns only the first line of the error's root cause, because later lines may quote a row. */
    public static String describeError(Throwable error) {
        return NestedExceptionUtils.getMostSpecificCause(error)
                .toString()
                .lines()
                .findFirst()
                .orElse("");
    }

    @Override
    public void close() {
        scheduler.dispose();
        pool.close();
    }
}
