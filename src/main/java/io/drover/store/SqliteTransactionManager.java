package io.drover.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.DefaultTransactionStatus;

/**
 * A transaction manager for SQLite. Its transactions stay atomic, and fail with their real cause, when the database is
 * locked or the disk is full.
 */
final class SqliteTransactionManager extends DataSourceTransactionManager {
    SqliteTransactionManager(DataSource pool) {
        super(pool);
    }

    /**
     * Takes the write lock at the start, because a transaction that began by reading cannot wait for that lock later.
     * The driver's own IMMEDIATE mode is not used: if its BEGIN finds the database locked, the connection runs its next
     * transactions with no BEGIN at all.
     */
    @Override
    protected void prepareTransactionalConnection(Connection connection, TransactionDefinition definition)
            throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(Database.NO_OP_WRITE);
        }
    }

    /**
     * On a full disk SQLite rolls back by itself. Its error about a second rollback is ignored, because it would hide
     * the real cause.
     */
    @Override
    protected void doRollback(DefaultTransactionStatus status) {
        try {
            super.doRollback(status);
        } catch (TransactionSystemException e) {
            if (!Database.describeError(e).contains("no transaction is active")) {
                throw e;
            }
        }
    }
}
