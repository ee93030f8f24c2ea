package io.drover.routing.task;

import io.drover.model.TaskType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Computes a classifier's F1 scores on labelled examples, by task and by language. */
final class ClassifierScores {
    private static final int TASK_COUNT = ClassifierWeights.TASKS.size();

    private final ConfusionCounts all = new ConfusionCounts();
    private final Map<String, ConfusionCounts> byLanguage = new TreeMap<>();

    ClassifierScores(TaskClassifier classifier, List<LabelledPrompt> examples) {
        for (LabelledPrompt example : examples) {
            TaskType predicted = classifier.classify(example.text()).task();
            all.count(example.task(), predicted);
            if (!example.language().isEmpty()) {
                byLanguage
                        .computeIfAbsent(example.language(), language -> new ConfusionCounts())
                        .count(example.task(), predicted);
            }
        }
    }

    String table() {
        StringBuilder table = new StringBuilder(String.format("%-8s%8s%12s", "", "rows", "macro-F1"));
        ClassifierWeights.TASKS.forEach(task -> table.append(String.format("%12s", task.label())));
        table.append('\n').append(all.row("all"));
        byLanguage.forEach((language, confusion) -> table.append(confusion.row(language)));
        return table.toString();
    }

    private static final class ConfusionCounts {
        private final int[] labelCounts = new int[TASK_COUNT];
        private final int[] predictedCounts = new int[TASK_COUNT];
        private final int[] correctCounts = new int[TASK_COUNT];

        void count(TaskType label, TaskType predicted) {
            labelCounts[ClassifierWeights.TASKS.indexOf(label)]++;
            predictedCounts[ClassifierWeights.TASKS.indexOf(predicted)]++;
            if (label == predicted) {
                correctCounts[ClassifierWeights.TASKS.indexOf(label)]++;
            }
        }

        /** Formats one row of the table. A task with no examples has no recall, so it is left out of the mean. */
        String row(String name) {
            double macro = IntStream.range(0, TASK_COUNT)
                    .filter(task -> labelCounts[task] > 0)
                    .mapToDouble(this::f1)
                    .average()
                    .orElse(0);
            StringBuilder row = new StringBuilder(String.format(
                    Locale.ROOT,
                    "%-8s%8d%12.3f",
                    name,
                    Arrays.stream(labelCounts).sum(),
                    macro));
            for (int task = 0; task < TASK_COUNT; task++) {
                row.append(
                        labelCounts[task] == 0 ? " ".repeat(11) + "-" : String.format(Locale.ROOT, "%12.3f", f1(task)));
            }
            return row.append('\n').toString();
        }

        private double f1(int task) {
            return 2.0 * correctCounts[task] / (labelCounts[task] + predictedCounts[task]);
        }
    }
}
