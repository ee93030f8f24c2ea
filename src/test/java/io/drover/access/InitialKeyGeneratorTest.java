package io.drover.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Digests;
import io.drover.testing.CapturedConsole;
import io.drover.testing.RunningDrover;
import io.drover.testing.TestClient;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the keys that Drover generates at its first start. */
class InitialKeyGeneratorTest {
    private static final String NO_KEYS =
            "drover.providers: [{name: p, type: openai-compatible, base-url: 'http://127.0.0.1:1'}]";

    @Test
    void keysAreMadePrintedOnceStoredAsHashesAndStillValidAfterARestart(@TempDir Path parent) throws IOException {
        Path folder = Files.createDirectory(parent.resolve("My Files #1"));
        CapturedConsole output = new CapturedConsole();
        RunningDrover.start(folder, NO_KEYS).close();
        List<String> keys = keysIn(output.text());
        assertThat(keys).hasSize(2).doesNotHaveDuplicates();

        try (RunningDrover drover = RunningDrover.start(folder, NO_KEYS)) {
            TestClient admin = drover.anonymous().key(keys.get(0));
            TestClient client = drover.anonymous().key(keys.get(1));
            assertThat(admin.get("/admin/deployments").status()).isEqualTo(200);
            assertThat(client.get("/admin/deployments").status()).isEqualTo(403);
            assertThat(client.get("/v1/models").status()).isEqualTo(200);

            // Configuring an admin key is how an operator recovers from losing the generated one.
            Files.writeString(drover.file(), NO_KEYS + "\ndrover.admin-key: chosen");
            admin.post("/admin/reload", "");
            assertThat(admin.get("/admin/deployments").status()).isEqualTo(401);
            assertThat(admin.key("chosen").get("/admin/deployments").status()).isEqualTo(200);
        }

        assertThat(keysIn(output.text())).isEqualTo(keys);
        assertThat(Files.readString(folder.resolve("data/drover.db"), StandardCharsets.ISO_8859_1))
                .contains(Digests.sha256Hex(keys.get(1)))
                .doesNotContain(keys);
    }

    private static List<String> keysIn(String text) {
        return Pattern.compile("drv-\\w{32,}")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
