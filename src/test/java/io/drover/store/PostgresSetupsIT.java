package io.drover.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.IssuedKey;
import io.drover.testing.RunningDrover;
import io.drover.testing.ScriptedProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests Drover with PostgreSQL behind a connection pooler, and with a server that has become read-only. */
class PostgresSetupsIT {
    @Test
    void replicasStartTogetherAndWorkBehindPgBouncerInTransactionMode(@TempDir Path folder) throws Exception {
        try (StoreServer postgres = LocalServer.postgres();
                StoreServer pooler = LocalServer.pgbouncer(postgres);
                StoreServer redis = StoreServer.redis();
                Installation gateway = Installation.replicated(folder, pooler, redis)) {
            String key = gateway.issueKey("{\"name\":\"pooled\"}");

            assertThat(gateway.statuses(20, key, "m")).containsOnly(200);

            assertThat(gateway.awaitUsage("pooled", 20).get("cost_usd").decimalValue())
                    .isEqualByComparingTo("0.0014");
            assertThat(gateway.first()
                            .bean(Database.class)
                            .jdbc()
                            .sql("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'")
                            .query(Long.class)
                            .single())
                    .isZero();
        }
    }

    /**
     * A session stays read-only if it began so. That imitates a connection to a server that became a standby in a
     * failover.
     */
    @Test
    void aReadOnlyServerShowsWithNoCallsAndItsConnectionsAreNotReused(@TempDir Path folder)
            throws IOException, SQLException {
        try (StoreServer postgres = StoreServer.postgres();
                ScriptedProvider provider = new ScriptedProvider();
                RunningDrover drover = RunningDrover.start(
                        folder, Installation.configFile(provider, provider, Installation.databaseUrl(postgres)));
                Connection operator = DriverManager.getConnection(
                        "jdbc:postgresql://127.0.0.1:" + postgres.port() + "/postgres?user=drover");
                Statement statement = operator.createStatement()) {
            IssuedKey key = drover.issueKey("'name': 'leaked'");

            statement.execute("ALTER DATABASE postgres SET default_transaction_read_only = on");
            statement.execute(
                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'drover'");

            await().until(() ->
                    drover.management().get("/actuator/health/ledger").body().contains("read-only"));
            assertThat(drover.scrape().sum("drover_database_up")).isZero();
            await().until(() -> drover.admin().get("/admin/usage").status() == 200);

            statement.execute("ALTER DATABASE postgres SET default_transaction_read_only = off");

            assertThat(drover.admin()
                            .send("DELETE", "/admin/keys/" + key.id(), "")
                            .status())
                    .isLessThan(300);
            assertThat(key.client().chat("m").status()).isEqualTo(401);
            await().until(() -> drover.scrape().sum("drover_database_up") == 1);
        }
    }
}
