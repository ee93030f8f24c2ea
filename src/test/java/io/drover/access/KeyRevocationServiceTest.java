package io.drover.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.store.Database;
import io.drover.testing.ClientResponse;
import io.drover.testing.IssuedKey;
import io.drover.testing.RunningDrover;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests revocations that the database cannot store. A trigger fails its writes, as a full disk
 * would.
 */
class KeyRevocationServiceTest {
    private static final String FILE =
            RunningDrover.configFile("providers: [{name: p, type: openai-compatible, base-url: 'http://127.0.0.1:1'}]");

    @Test
    void aRevocationAppliesAtOnceSurvivesARestartAndIsStoredWhenTheDatabaseRecovers(@TempDir Path folder)
            throws IOException {
        IssuedKey key;
        String revokedAt;
        try (RunningDrover drover = RunningDrover.start(folder, FILE)) {
            key = drover.issueKey("'name': 'greedy'");
            long preallocatedBytes = Files.size(fileOf(drover));
            refuseWrites(drover);

            ClientResponse answer = key.revoke();

            assertThat(answer.toString()).startsWith("200").contains("\"revoked\"", "waits for the database");
            assertThat(key.client().get("/v1/me").status()).isEqualTo(401);
            assertThat(fileOf(drover)).as("it needed no more space").hasSize(preallocatedBytes);
            revokedAt = answer.json().path("revoked_at").asString();
        }
        try (RunningDrover drover = RunningDrover.start(folder, FILE)) {
            assertThat(drover.anonymous().key(key.secret()).get("/v1/me").status())
                    .isEqualTo(401);
            assertThat(drover.admin().get("/admin/keys").rows("name", "status")).contains("greedy revoked");

            acceptWrites(drover);

            await().untilAsserted(() -> assertThat(fileOf(drover)).content().isBlank());
            assertThat(drover.admin().get("/admin/keys").rows("name", "revoked_at", "warnings"))
                    .contains("greedy " + revokedAt + " []");
            assertThat(drover.admin().get("/admin/audit").rows("action", "address"))
                    .containsExactly("key.revoke 127.0.0.1", "key.issue 127.0.0.1");
            assertThat(drover.anonymous().key(key.secret()).get("/v1/me").status())
                    .isEqualTo(401);
        }
    }

    @Test
    void aRevocationThatCanBeSavedNowhereStillHoldsAndItsAnswerSaysSo(@TempDir Path folder) throws IOException {
        try (RunningDrover drover = RunningDrover.start(folder, FILE)) {
            IssuedKey key = drover.issueKey("'name': 'greedy'");
            refuseWrites(drover);
            Files.delete(fileOf(drover));
            Files.createDirectory(fileOf(drover));

            assertThat(key.revoke().toString())
                    .startsWith("503")
                    .contains("refuses the key", "a restart would undo it");
            assertThat(key.client().get("/v1/me").status()).isEqualTo(401);

            acceptWrites(drover);
            assertThat(key.revoke().status()).isEqualTo(200);
        }
    }

    private static Path fileOf(RunningDrover drover) {
        return drover.dataDir().resolve("pending-revocations");
    }

    private static void refuseWrites(RunningDrover drover) {
        drover.bean(Database.class)
                .jdbc()
                .sql(
                        "CREATE TRIGGER disk_full BEFORE UPDATE ON key_revision BEGIN SELECT RAISE(ABORT, 'disk is full'); END")
                .update();
    }

    private static void acceptWrites(RunningDrover drover) {
        drover.bean(Database.class).jdbc().sql("DROP TRIGGER disk_full").update();
    }
}
