package io.drover.routing.task;

import io.drover.model.TaskType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Implements {@code java -jar drover.jar train}, which trains a weights file, scores one, or does
 * both.
 */
public final class TrainCommand {
    private static final String USAGE = """
            Usage: java -jar drover.jar train <examples.jsonl>... --out <file> [--score <held-out.jsonl>]
                   java -jar drover.jar train --score <held-out.jsonl> [--weights <file>]

            Each line of a JSONL file is {"text": "...", "task": "code|summary|qa|math|translation"}.
            The second form trains nothing: it scores a weights file, or the built-in model.
            """;

    private static final Set<String> OPTIONS = Set.of("--out", "--score", "--weights");

    private final List<Path> inputs = new ArrayList<>();
    private final Map<String, Path> options = new HashMap<>();
    private final PrintStream out;

    private TrainCommand(List<String> args, PrintStream out) {
        this.out = out;
        for (Iterator<String> rest = args.iterator(); rest.hasNext(); ) {
            String[] arg = rest.next().split("(?<=^--[a-z]{1,20})=", 2);
            if (!arg[0].startsWith("-")) {
                inputs.add(Path.of(arg[0]));
                continue;
            }
            require(OPTIONS.contains(arg[0]), "Unknown option " + arg[0]);
            String file = arg.length > 1 ? arg[1] : rest.hasNext() ? rest.next() : "";
            require(!file.isEmpty() && !file.startsWith("--"), arg[0] + " needs a file");
            require(options.put(arg[0], Path.of(file)) == null, arg[0] + " is given twice");
        }
        if (inputs.isEmpty()) {
            require(options.containsKey("--score") && !options.containsKey("--out"), "Name a file of examples");
        } else {
            require(options.containsKey("--out"), "Say with --out where the weights go");
            require(!options.containsKey("--weights"), "--weights scores a model, and cannot be used in training");
        }
    }

    /**
     * Runs the command and returns its exit status: 0 for success, 1 for a bad file, and 2 for bad
     * arguments.
     */
    public static int run(List<String> args, PrintStream out, PrintStream err) {
        if (args.contains("--help") || args.contains("-h")) {
            out.print(USAGE);
            return 0;
        }
        TrainCommand command;
        try {
            command = new TrainCommand(args, out);
        } catch (IllegalArgumentException e) {
            err.print(e.getMessage() + "\n\n" + USAGE);
            return 2;
        }
        try {
            command.execute();
            return 0;
        } catch (IOException e) {
            err.println(e.getMessage());
            return 1;
        }
    }

    private void execute() throws IOException {
        // The held-out file is read first, so that a bad line in it does not waste a training run.
        Path score = options.get("--score");
        List<LabelledPrompt> heldOut = score == null ? List.of() : LabelledPrompt.readAll(score);
        Path target = options.get("--out");
        TaskClassifier classifier = target == null ? loadClassifier(options.get("--weights")) : train(target);
        if (!heldOut.isEmpty()) {
            out.print(new ClassifierScores(classifier, heldOut).table());
        }
    }

    private static TaskClassifier loadClassifier(@Nullable Path weights) throws IOException {
        return weights == null ? TaskClassifier.builtIn() : TaskClassifier.load(weights);
    }

    private TaskClassifier train(Path target) throws IOException {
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
            if (options.containsKey("--score")) {
                read.add(options.get("--score"));
            }
            for (Path file : read) {
                if (Files.isSameFile(file, target)) {
                    throw new IOException("--out would overwrite the examples in " + file);
                }
            }
        }
    }

    /**
     * Writes a temporary file and renames it, so that a running gateway never reads a partial file.
     */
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

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }
}
