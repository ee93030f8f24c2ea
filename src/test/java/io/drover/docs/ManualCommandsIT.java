package io.drover.docs;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.docs.ManualPage.CodeBlock;
import io.drover.testing.CapturedConsole;
import io.drover.testing.RunningDrover;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.core.env.Environment;

/**
 * Runs the shell commands of the guides and the reference against the demo, and compares their output with the output
 * that the page shows. A block that begins with a {@code # Needs} comment is not run.
 */
class ManualCommandsIT {
    private static final Path GUIDES = Path.of("docs", "guides");
    private static final Path REFERENCE = Path.of("docs", "reference");
    private static final Set<String> SHELL_LANGUAGES = Set.of("sh", "bash", "shell");
    private static final String END_OF_BLOCK = "--- end of block ---";

    /** A shell block, and the text block after it, in which {@code ...} stands for any text. */
    private record Step(String command, String shownOutput) {
        Pattern expectedOutput() {
            String[] literals = shownOutput.strip().split("\\.\\.\\.", -1);
            return Pattern.compile(Stream.of(literals).map(Pattern::quote).collect(joining(".*")), Pattern.DOTALL);
        }
    }

    private static RunningDrover demo;
    private static String exportLine;

    @BeforeAll
    static void startDemo(@TempDir Path folder) {
        CapturedConsole console = new CapturedConsole();
        demo = RunningDrover.start(folder, "", "--demo");
        exportLine = console.awaitLine("export DROVER_KEY=");
    }

    @AfterAll
    static void stopDemo() {
        demo.close();
    }

    static Stream<ManualPage> pagesWithCommands() {
        return ManualPage.all().stream()
                .filter(page -> page.path().startsWith(GUIDES) || page.path().startsWith(REFERENCE))
                .filter(page -> !stepsOf(page).isEmpty());
    }

    @Test
    void everyGuideThatNeedsNoClusterHasCommandsToRun() {
        List<ManualPage> guides = ManualPage.all().stream()
                .filter(page -> page.path().startsWith(GUIDES))
                .filter(page -> Stream.of("deploy-on-kubernetes.md", "workload-identity.md")
                        .noneMatch(page.path()::endsWith))
                .toList();

        assertThat(guides).isNotEmpty().allMatch(guide -> !stepsOf(guide).isEmpty());
    }

    @ParameterizedTest
    @MethodSource("pagesWithCommands")
    void theCommandsPrintWhatThePageShows(ManualPage page, @TempDir Path folder) throws Exception {
        List<Step> steps = stepsOf(page);

        String[] outputs = run(steps, folder).split(END_OF_BLOCK, -1);

        assertThat(outputs).hasSize(steps.size() + 1);
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            assertThat(outputs[i].strip()).as("%s%n%s", page, step.command()).matches(step.expectedOutput());
        }
    }

    private static List<Step> stepsOf(ManualPage page) {
        List<CodeBlock> blocks = page.codeBlocks();
        List<Step> steps = new ArrayList<>();
        for (int i = 0; i < blocks.size(); i++) {
            CodeBlock block = blocks.get(i);
            if (SHELL_LANGUAGES.contains(block.language()) && !block.code().startsWith("# Needs ")) {
                boolean showsOutput =
                        i + 1 < blocks.size() && blocks.get(i + 1).language().equals("text");
                steps.add(new Step(block.code(), showsOutput ? blocks.get(i + 1).code() : ""));
            }
        }
        return steps;
    }

    /** Runs all steps in one shell, as a reader would, and returns what they printed. */
    private static String run(List<Step> steps, Path folder) throws IOException, InterruptedException {
        String commands = steps.stream()
                .map(step -> withDemoPorts(step.command()) + "echo '" + END_OF_BLOCK + "'\n")
                .collect(joining());
        Path script = Files.writeString(folder.resolve("page.sh"), exportLine + "\n" + commands);
        Path output = folder.resolve("output");
        ProcessBuilder builder = new ProcessBuilder("bash", "-eu", "-o", "pipefail", script.toString())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        // A block that lacks its "# Needs" comment must not find the developer's keys, proxy or cluster.
        builder.environment().keySet().retainAll(Set.of("PATH"));
        builder.environment().put("HOME", folder.toString());

        Process shell = builder.start();
        try {
            boolean finished = shell.waitFor(2, TimeUnit.MINUTES);
            String printed = Files.readString(output).replace("\r", "");
            assertThat(finished).as("The commands hang after:%n%s", printed).isTrue();
            assertThat(shell.exitValue())
                    .as("A command failed after:%n%s", printed)
                    .isZero();
            return printed;
        } finally {
            shell.descendants().forEach(ProcessHandle::destroyForcibly);
            shell.destroyForcibly();
        }
    }

    private static String withDemoPorts(String command) {
        String managementPort = demo.bean(Environment.class).getRequiredProperty("local.management.port");
        return command.replace("127.0.0.1:8080", "127.0.0.1:" + demo.port())
                .replace("127.0.0.1:8081", "127.0.0.1:" + managementPort);
    }
}
