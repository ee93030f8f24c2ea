package io.drover;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.FailedStart;
import io.drover.testing.RunningDrover;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks what Drover prints, and its exit status, when it cannot start. Each test starts a JVM of its own. */
class StartupErrorIT {
    private static final String PROVIDERS =
            "providers: [{name: p, type: openai-compatible, base-url: 'http://127.0.0.1:1'}]\n";

    @Test
    void anErrorInTheFileEndsTheProcessWithOneLineAndNoStackTrace(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("drover.yaml"), "drover:\n  provders: [{name: p}]\n");

        assertThat(FailedStart.outputIn(folder).lines())
                .singleElement()
                .asString()
                .startsWith(
                        "Drover cannot start. drover.yaml, line 2: drover.provders is not a setting. Did you mean providers?");
    }

    @Test
    void aSecondProcessOnTheSameFolderIsRefusedByName(@TempDir Path folder) throws Exception {
        Path data = RunningDrover.shared().dataDir();
        Files.writeString(
                folder.resolve("drover.yaml"), RunningDrover.configFile(PROVIDERS + "data-dir: '" + data + "'"));

        assertThat(FailedStart.outputIn(folder))
                .contains("drover.data-dir is " + data, "another Drover process")
                .doesNotContain("\tat ");
    }
}
