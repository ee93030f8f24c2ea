package io.drover.store;

import com.zaxxer.hikari.HikariDataSource;
import io.drover.config.ConfigException;
import io.drover.config.ConfigFile;
import io.drover.config.LiveConfig;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Copies the whole SQLite database to the PostgreSQL of {@code database-url}, in one transaction. */
public final class DatabaseMover {
    private static final List<String> TABLES = List.of(
            "client_keys",
            "key_revision",
            "replaced_secrets",
            "end_user_spend",
            "audit",
            "config_entries",
            "config_revision",
            "deployment_states",
            "deployment_revision",
            "replica_reports",
            "calls",
            "provider_requests",
            "open_calls",
            "usage_totals",
            "usage_rollups",
            "call_tags",
            "guardrail_totals",
            "pending_usage_totals",
            "pending_usage_rollups",
            "pending_guardrail_totals",
            "pending_end_user_spend",
            "memories",
            "memory_messages",
            "storage_reservations",
            "captured_calls",
            "captured_pieces",
            "captured_bytes",
            "installation_secrets",
            "users",
            "sessions",
            "owned_ids",
            "provider_jobs",
            "job_reservations",
            "files",
            "mcp_servers",
            "mcp_tools",
            "response_state");
    private static final int BATCH_ROWS = 200;

    private DatabaseMover() {}

    /**
     * Moves the data, and tells {@code out} how far it has come.
     *
     * @throws ConfigException if the settings or the state of either database forbid the move
     */
    public static void move(LiveConfig config, PrintWriter out) throws IOException, SQLException {
        ConfigFile file = config.current().file();
        String url = config.current().settings().databaseUrl();
        if (url == null) {
            throw file.error("drover.database-url", "is missing; set it to the PostgreSQL that is to take the data.");
        }
        try (DataDirectory dataDirectory = new DataDirectory(config)) {
            if (!Files.exists(dataDirectory.databaseFile())) {
                throw file.error("drover.data-dir", "has no drover.db. Name the folder that Drover has been using.");
            }
            try (HikariDataSource sqlite = DatabaseEngine.openSqlite(dataDirectory);
                    HikariDataSource postgres = DatabaseEngine.openPostgres(url, file);
                    Connection source = sqlite.getConnection();
                    Connection target = postgres.getConnection()) {
                target.setAutoCommit(false);
                lockEmptyTarget(target, file);
                for (String table : TABLES) {
                    out.println(table + ": " + copyTable(table, source, target) + " rows");
                }
                target.commit();
            }
            Path backup = Files.move(
                    dataDirectory.databaseFile(),
                    dataDirectory.resolve("drover.db.moved"),
                    StandardCopyOption.REPLACE_EXISTING);
            out.println("Moved. Start Drover with the same data-dir, whose journal it will finish. The old database is "
                    + backup + ".");
        }
    }

    /**
     * Locks the target's tables and checks that they are empty, because two sets of totals cannot be merged by copying.
     */
    private static void lockEmptyTarget(Connection target, ConfigFile file) throws SQLException {
        try (Statement sql = target.createStatement()) {
            sql.execute("LOCK TABLE " + String.join(", ", TABLES) + " IN EXCLUSIVE MODE");
            sql.execute("DELETE FROM key_revision");
            // A Drover that was started on the empty target has made its own, which nothing depends on yet.
            sql.execute("DELETE FROM installation_secrets");
            sql.execute("DELETE FROM replica_reports");
            for (String table : TABLES) {
                try (ResultSet firstRow = sql.executeQuery("SELECT 1 FROM " + table + " LIMIT 1")) {
                    if (firstRow.next()) {
                        throw file.error(
                                "drover.database-url",
                                "names a database that already has rows in " + table + ". Move into an empty one.");
                    }
                }
            }
        }
    }

    private static long copyTable(String table, Connection source, Connection target) throws SQLException {
        List<String> names = new ArrayList<>();
        List<Integer> types = new ArrayList<>();
        try (Statement sql = target.createStatement();
                ResultSet emptyResult = sql.executeQuery("SELECT * FROM " + table + " LIMIT 0")) {
            for (int i = 1; i <= emptyResult.getMetaData().getColumnCount(); i++) {
                names.add(emptyResult.getMetaData().getColumnName(i));
                types.add(emptyResult.getMetaData().getColumnType(i));
            }
        }
        String columns = String.join(", ", names);
        long count = 0;
        try (Statement sql = source.createStatement();
                ResultSet rows = sql.executeQuery("SELECT " + columns + " FROM " + table);
                PreparedStatement insert = target.prepareStatement(
                        "INSERT INTO %s (%s) VALUES (?%s)".formatted(table, columns, ", ?".repeat(names.size() - 1)))) {
            while (rows.next()) {
                // Values are converted to the target's column types, because SQLite stores a boolean as a number.
                for (int i = 1; i <= names.size(); i++) {
                    insert.setObject(i, rows.getObject(i), types.get(i - 1));
                }
                insert.addBatch();
                if (++count % BATCH_ROWS == 0) {
                    insert.executeBatch();
                }
            }
            insert.executeBatch();
        }
        return count;
    }
}
