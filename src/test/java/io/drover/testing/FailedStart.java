package io.drover.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.DroverApplication;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Starts Drover in a separate process, for tests that check the exit status and the whole output of a failed start. */
public final class FailedStart {
    private FailedStart() {}

    /**
     * Starts Drover on the {@code drover.yaml} in this folder, asserts that it exits with 1, and returns its output.
     */
    public static String outputIn(Path folder) throws IOException, InterruptedException {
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
            assertThat(drover.waitFor(2, TimeUnit.MINUTES)).as("it has ended").isTrue();
            assertThat(drover.exitValue()).isOne();
        } finally {
            drover.destroyForcibly();
        }
        return Files.readString(printed);
    }
}
