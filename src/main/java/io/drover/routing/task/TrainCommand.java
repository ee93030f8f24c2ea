package io.drover.routing.task;

import io.drover.model.TaskType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Trains a weights file, scores one, or does both. */
@Command(
        name = "train",
        customSynopsis = {
            "java -jar drover.jar train <examples>... --out <file> [--score <file>]",
            "       java -jar drover.jar train --score <file> [--weights <file>]"
        },
        description = "Trains the classifier of tasks, or scores it.",
        footer = "%nEach line of a JSONL file is {\"text\": \"...\", \"task\": \"code|summary|qa|math|translation\"}.")
@SuppressWarnings("NullAway.Init")
public final class TrainCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "<examples>", description = "The JSONL files to train on.")
    List<Path> inputs = new ArrayList<>();

    @Option(names = "--out", paramLabel = "<file>", description = "Where the weights go.")
    @Nullable
    Path output;

    @Option(names = "--score", paramLabel = "<file>", description = "Held-out examples to score.")
    @Nullable
    Path score;

    @Option(
            names = "--weights",
            paramLabel = "<file>",
            description = "The weights to score, in place of the built-in ones.")
    @Nullable
    Path weights;

    @Override
    public Integer call() {
        if (inputs.isEmpty()) {
            require(score != null && output == null, "Name a file of examples.");
        } else {
            require(output != null, "Say with --out where the weights go.");
            require(weights == null, "--weights scores a model, and cannot be used in training.");
        }
        try {
            execute(spec.commandLine().getOut());
            return ExitCode.OK;
        } catch (IOException e) {
            spec.commandLine().getErr().println(e.getMessage());
            return ExitCode.SOFTWARE;
        }
    }

    private void execute(PrintWriter out) throws IOException {
        // The held-out file is read first, so that a bad line in it does not waste a training run.
        List<LabelledPrompt> heldOut = score == null ? List.of() : LabelledPrompt.readAll(score);
        TaskClassifier classifier = output == null ? loadClassifier(weights) : train(output, out);
        if (!heldOut.isEmpty()) {
            out.print(new ClassifierScores(classifier, heldOut).table());
        }
    }

    private static TaskClassifier loadClassifier(@Nullable Path weights) throws IOException {
        return weights == null ? TaskClassifier.builtIn() : TaskClassifier.load(weights);
    }

    private TaskClassifier train(Path target, PrintWriter out) throws IOException {
        List<LabelledPrompt> examples = new ArrayList<>();
        for (Path input : inputs) {
            examples.addAll(LabelledPrompt.readAll(input));
        }
        List<TaskType> present =
                examples.stream().map(LabelledPrompt::task).distinct().toList();
        if (present.size() < 2) {
            throw new IOException("Every example is " + present.get(0).label() + "; training needs two tasks or more");
        }
        checkTarget(target);
        for (TaskType task : ClassifierWeights.TASKS) {
            if (!present.contains(task)) {
                out.println("No example is " + task.label() + ", so this model will never choose it.");
            }
        }
        save(ClassifierTrainer.train(examples), target);
        out.println("Trained on " + examples.size() + " examples and wrote " + target);
        return TaskClassifier.load(target);
    }

    private void checkTarget(Path target) throws IOException {
        Path directory = target.toAbsolutePath().getParent();
        if (directory == null || Files.isDirectory(target)) {
            throw new IOException(target + " is a directory, not a file");
        }
        if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
            throw new IOException(directory + " is not a directory that this user may write to");
        }
        if (Files.exists(target)) {
            List<Path> read = new ArrayList<>(inputs);
            if (score != null) {
                read.add(score);
            }
            for (Path file : read) {
                if (Files.isSameFile(file, target)) {
                    throw new IOException("--out would overwrite the examples in " + file);
                }
            }
        }
    }

    /** Writes a temporary file and renames it, so that a running gateway never reads a partial file. */
    private static void save(ClassifierWeights weights, Path target) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        weights.write(bytes);
        Path partFile = target.resolveSibling(target.getFileName() + ".part");
        try {
            Files.write(partFile, bytes.toByteArray());
            Files.move(partFile, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partFile);
        }
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(spec.commandLine(), message);
        }
    }
}
