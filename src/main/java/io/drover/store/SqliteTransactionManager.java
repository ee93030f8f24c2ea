package io.drover.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** Transactions that stay whole, and fail with their real cause, when SQLite is locked or its disk is full. */
final class SqliteTransactionManager extends DataSourceTransactionManager {
    SqliteTransactionManager(DataSource pool) {
        super(pool);
    }

    /**
     * Takes the write lock, for which a transaction that began by reading could not wait. The driver's own IMMEDIATE mode
     * will not do: if its BEGIN finds the database locked, that connection runs its next transactions with no BEGIN at all.
     */
    @Override
    protected void prepareTransactionalConnection(Connection connection, TransactionDefinition definition)
            throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(Database.NO_OP_WRITE);
        }
    }

    /** On a full disk SQLite rolls back by itself, and its complaint at a second rollback would hide why. */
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
