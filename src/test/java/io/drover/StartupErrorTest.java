package io.drover;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.FailedStart;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests how the process exits when its configuration has an error. */
class StartupErrorTest {
    @Test
    void anErrorInTheFileEndsTheProcessWithOneLineAndNoStackTrace(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("drover.yaml"), "drover:\n  provders: [{name: p}]\n");

        assertThat(FailedStart.outputIn(folder).lines())
                .singleElement()
                .asString()
                .startsWith(
                        "Drover cannot start. drover.yaml, line 2: drover.provders is not a setting. Did you mean providers?");
    }
}
