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

/** The PostgreSQL of {@code database-url}, or else the SQLite file under {@code data-dir}. */
@Component
public final class Database implements AutoCloseable {
    /** Needs all that a write needs, and changes nothing. */
    static final String NO_OP_WRITE = "UPDATE key_revision SET latest = latest WHERE 1 = 0";

    /** Or a replica that vanished in a transaction would keep its locks, on today's totals too, until TCP gave up on it. */
    private static final String SET_TIMEOUTS =
            "SET LOCAL idle_in_transaction_session_timeout = '15s'; SET LOCAL lock_timeout = '30s'";

    private static final String READ_ONLY_SQL_STATE = "25006";
    private static final Logger log = LoggerFactory.getLogger(Database.class);
    /** Fewer than the connections, so that slow reports cannot hold up the ledger. */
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
            // After a failover the connections to the former primary stay open and valid, so the pool would keep them.
            if (isReadOnly(error)) {
                pool.getHikariPoolMXBean().softEvictConnections();
            }
            return defaultTranslator.translate(task, sql, error);
        });
        jdbc = JdbcClient.create(template);
        transactions = new TransactionTemplate(
                shared ? new DataSourceTransactionManager(pool) : new SqliteTransactionManager(pool));
    }

    /** Whether other replicas may write to it. */
    public boolean isShared() {
        return shared;
    }

    /** Blocks. */
    public JdbcClient jdbc() {
        return jdbc;
    }

    /** Runs one statement for each set of parameters, and returns how many rows each changed. Blocks. */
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

    /** Blocks. */
    public void inTransaction(Runnable work) {
        fromTransaction(() -> {
            work.run();
            return true;
        });
    }

    /** Blocks. */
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
            // None of the work has run, and a new connection may reach the new primary.
            return requireNonNull(transactions.execute(transaction));
        }
    }

    private static boolean isReadOnly(Throwable error) {
        return error instanceof SQLException sqlError && READ_ONLY_SQL_STATE.equals(sqlError.getSQLState());
    }

    /** Does blocking work for a request, off the event loops. A database that does not answer is a 503. */
    public <T> Mono<T> call(Supplier<T> work) {
        return Mono.defer(() -> {
                    long queuedAt = System.nanoTime();
                    return Mono.fromSupplier(() -> {
                                // While the database is down each task takes seconds to fail, and the queue would only
                                // grow.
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

    /** The first line alone, since later ones may quote a row. */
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
