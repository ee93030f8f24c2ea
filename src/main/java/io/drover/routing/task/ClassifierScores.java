package io.drover.routing.task;

import io.drover.io.drover.model.TaskType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A classifier's F1 on labelled examples, by task and by language. */
final class ClassifierScores {
    private static final int TASKS = ClassifierWeights.TASKS.size();

    private final Confusion all = new Confusion();
    private final Map<String, Confusion> byLanguage = new TreeMap<>();

    ClassifierScores(TaskClassifier classifier, List<LabelledPrompt> examples) {
        for (LabelledPrompt example : examples) {
            TaskType guess = classifier.classify(example.text()).task();
            all.count(example.task(), guess);
            if (!example.language().isEmpty()) {
                byLanguage
                        .computeIfAbsent(example.language(), language -> new Confusion())
                        .count(example.task(), guess);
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

    private static final class Confusion {
        private final int[] labelled = new int[TASKS];
        private final int[] guessed = new int[TASKS];
        private final int[] agreed = new int[TASKS];

        void count(TaskType label, TaskType guess) {
            labelled[ClassifierWeights.TASKS.indexOf(label)]++;
            guessed[ClassifierWeights.TASKS.indexOf(guess)]++;
            if (label == guess) {
                agreed[ClassifierWeights.TASKS.indexOf(label)]++;
            }
        }

        /** A task with no examples has no recall, so it is left out of the mean. */
        String row(String name) {
            double macro = IntStream.range(0, TASKS)
                    .filter(task -> labelled[task] > 0)
                    .mapToDouble(this::f1)
                    .average()
                    .orElse(0);
            StringBuilder row = new StringBuilder(String.format(
                    Locale.ROOT, "%-8s%8d%12.3f", name, Arrays.stream(labelled).sum(), macro));
            for (int task = 0; task < TASKS; task++) {
                row.append(labelled[task] == 0 ? " ".repeat(11) + "-" : String.format(Locale.ROOT, "%12.3f", f1(task)));
            }
            return row.append('\n').toString();
        }

        private double f1(int task) {
            return 2.0 * agreed[task] / (labelled[task] + guessed[task]);
        }
    }
}
