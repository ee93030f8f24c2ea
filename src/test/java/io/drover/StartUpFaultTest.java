package io.drover;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In a process of its own, since the exit code and all that is printed are the point. */
class StartUpFaultTest {
    @Test
    void aFaultInTheFileEndsTheProcessWithOneLineAndNoStackTrace(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("drover.yaml"), "drover:\n  provders: [{name: p}]\n");
        Path printed = folder.resolve("printed.txt");
        ProcessBuilder command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        DroverApplication.class.getName(),
                        "--server.port=0",
                        "--management.server.port=0")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(printed.toFile());
        command.environment().clear();

        Process drover = command.start();
        try {
            assertThat(drover.waitFor()).isEqualTo(1);
        } finally {
            drover.destroyForcibly();
        }

        assertThat(Files.readAllLines(printed))
                .singleElement()
                .asString()
                .startsWith(
                        "Drover cannot start. drover.yaml, line 2: drover.provders is not a setting. Did you mean providers?");
    }
}
