package io.drover.helm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Runs the {@code helm} on the PATH against the chart. None of these commands contacts a cluster. */
final class Helm {
    private static final String CHART = "helm/drover";

    private record Outcome(int status, String printed) {}

    private Helm() {}

    /** Skips the tests if Helm is missing. If {@code CI} is true, they fail instead. */
    static void require() {
        if (Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .noneMatch(folder -> Files.isExecutable(Path.of(folder, "helm")))) {
            String line = "SKIPPED: the chart's tests need helm on the PATH";
            assertThat(System.getenv("CI")).as(line).isNotEqualTo("true");
            // Failsafe redirects System.err to a file, so this writes to the process's own stream.
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8).println("*** " + line + " ***");
            Assumptions.abort(line);
        }
    }

    static void lint(String values) {
        succeed(run(values, "lint", "--strict", CHART));
    }

    static HelmRelease render(String values) {
        return HelmRelease.parse(succeed(template(values)));
    }

    static String renderError(String values) {
        Outcome outcome = template(values);
        assertThat(outcome.status()).as(outcome.printed()).isNotZero();
        return outcome.printed();
    }

    private static Outcome template(String values) {
        return run(values, "template", "drover", CHART, "--namespace=llm");
    }

    private static String succeed(Outcome outcome) {
        assertThat(outcome.status()).as(outcome.printed()).isZero();
        return outcome.printed();
    }

    private static Outcome run(String values, String... arguments) {
        List<String> words = new ArrayList<>(List.of("helm", "--values=-"));
        words.addAll(1, List.of(arguments));
        ProcessBuilder command = new ProcessBuilder(words).redirectErrorStream(true);
        // Helm warns if the developer's kubeconfig is readable by others, and the warning would corrupt the output.
        command.environment().put("KUBECONFIG", "target/no-kubeconfig");
        try {
            Process helm = command.start();
            try (OutputStream input = helm.getOutputStream()) {
                input.write(values.getBytes(UTF_8));
            }
            String printed = new String(helm.getInputStream().readAllBytes(), UTF_8);
            return new Outcome(helm.onExit().join().exitValue(), printed);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
