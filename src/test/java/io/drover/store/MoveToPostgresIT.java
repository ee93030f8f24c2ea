package io.drover.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.cli.DroverCommand;
import io.drover.masking.PlaceholderSecret;
import io.drover.testing.RunningDrover;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the command that moves an installation's data from SQLite to PostgreSQL. */
class MoveToPostgresIT {
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();

    @Test
    void everythingInSqliteIsInPostgresAfterwards(@TempDir Path folder) throws IOException {
        try (StoreServer postgres = StoreServer.postgres();
                Installation before = Installation.single(folder)) {
            String key = before.issueKey("{\"name\":\"mover\",\"budget\":{\"usd\":0.00014,\"period\":\"total\"}}");
            before.caller(0, key).header("x-drover-memory", "kept").chat("m");
            before.caller(0, key).stream(Sample.CHAT, "m").readAll();
            before.awaitUsage("mover", 2);
            before.addModel(
                    "stopped",
                    "{'provider': 'p'}, {'provider': 'p', 'model': 'new', 'canary': {'percent': 100, 'min_calls': 1}}");
            before.provider().next(Script.status(500));
            before.first().awaitRecord(before.first().client().chat("stopped"));
            before.first().admin().post("/admin/deployments/stopped@p~stopped/disable", "");
            List<String> seen = everythingAt(before.first(), key);
            String file =
                    Installation.configFile(before.provider(), before.webhook(), Installation.databaseUrl(postgres));
            Path config = Files.writeString(folder.resolve("next.yaml"), file);

            assertThat(move(config)).isEqualTo(1);
            assertThat(output.toString(UTF_8)).contains("another Drover process");
            before.first().close();
            assertThat(move(config)).as(output.toString(UTF_8)).isZero();

            try (RunningDrover after = RunningDrover.start(folder, file)) {
                assertThat(after.admin().get("/admin/deployments").rows("id", "state_reason"))
                        .contains(
                                "stopped@p~stopped An administrator has disabled it.",
                                "stopped@p~new Its canary was rolled back.");
                assertThat(everythingAt(after, key)).isEqualTo(seen);
                assertThat(after.anonymous().key(key).chat("m").status()).isEqualTo(402);
                assertThat(after.admin()
                                .post("/admin/keys", "{\"name\":\"newcomer\"}")
                                .status())
                        .isEqualTo(201);
                assertThat(after.bean(Database.class)
                                .jdbc()
                                .sql(
                                        "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename NOT LIKE 'flyway%'")
                                .query(String.class)
                                .list())
                        .allSatisfy(table -> assertThat(output.toString(UTF_8)).contains(table + ": "));
            }

            Files.move(folder.resolve("data/drover.db.moved"), folder.resolve("data/drover.db"));
            assertThat(move(config)).isEqualTo(1);
            assertThat(output.toString(UTF_8)).contains("already has rows in client_keys");
        }
    }

    private static List<String> everythingAt(RunningDrover drover, String key) {
        return Stream.concat(
                        Stream.of("/admin/keys", "/admin/audit", "/admin/calls", "/admin/usage?group_by=session")
                                .map(path -> drover.admin().get(path).body()),
                        Stream.of(
                                drover.anonymous()
                                        .key(key)
                                        .get("/v1/memories/kept")
                                        .body(),
                                drover.bean(PlaceholderSecret.class)
                                        .forKey("key")
                                        .mask("ip", "value")))
                .toList();
    }

    private int move(Path config) {
        return DroverCommand.execute(
                RunningDrover.environment(Map.of(
                        "drover.config",
                        config.toString(),
                        "drover.data-dir",
                        config.resolveSibling("data").toString())),
                output,
                output,
                "move-to-postgres");
    }
}
