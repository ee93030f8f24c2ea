package io.drover.routing.task;

import io.drover.model.TaskType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/**
 * Predicts a prompt's task with a linear model over the prompt's beginning and end. The factory methods read files.
 * {@link #classify} never blocks and is thread-safe.
 */
public final class TaskClassifier {
    private static final String BUILT_IN = "built-in.weights";

    /**
     * @param task never {@link TaskType#MULTIMODAL}, which cannot be told from text
     * @param confidence the softmax probability of the task, up to 1
     */
    public record Prediction(TaskType task, double confidence) {}

    private final ClassifierWeights weights;

    TaskClassifier(ClassifierWeights weights) {
        this.weights = weights;
        // The cues are loaded here, so that the first prompt does not load them on an event loop.
        CueMatcher.getInstance();
    }

    /** Loads the built-in classifier. Each call reads the weights again, so callers should keep the result. */
    public static TaskClassifier builtIn() {
        try (InputStream in = Objects.requireNonNull(TaskClassifier.class.getResourceAsStream(BUILT_IN), BUILT_IN)) {
            return new TaskClassifier(ClassifierWeights.read(in, BUILT_IN));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** @throws IOException with a message that names the file and says what is wrong with it */
    public static TaskClassifier load(Path weights) throws IOException {
        try (InputStream in = Files.newInputStream(ReadableFileCheck.requireReadable(weights))) {
            return new TaskClassifier(ClassifierWeights.read(in, weights.toString()));
        }
    }

    public Prediction classify(String prompt) {
        double[] scores = weights.score(FeatureExtractor.extract(prompt));
        int best = 0;
        for (int i = 1; i < scores.length; i++) {
            if (scores[i] > scores[best]) {
                best = i;
            }
        }
        double total = 0;
        for (double score : scores) {
            total += Math.exp(score - scores[best]);
        }
        return new Prediction(ClassifierWeights.TASKS.get(best), 1 / total);
    }
}
