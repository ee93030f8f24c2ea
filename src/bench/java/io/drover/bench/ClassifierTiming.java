package io.drover.bench;

import com.sun.management.ThreadMXBean;
import io.drover.routing.task.TaskClassifier;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Times the built-in classifier. After a build, run:
 *
 * <pre>java -cp target/classes src/bench/java/io/drover/bench/ClassifierTiming.java</pre>
 */
public final class ClassifierTiming {
    private static final int CALLS = 20_000;

    /** Results are written here so that the JIT compiler cannot remove the calls. */
    @SuppressWarnings("UnusedVariable")
    private static volatile double sink;

    private ClassifierTiming() {}

    public static void main(String[] args) {
        TaskClassifier classifier = TaskClassifier.builtIn();
        Map<String, String> prompts = new LinkedHashMap<>();
        for (int size : new int[] {1 << 10, 1 << 20}) {
            prompts.put("English, " + size, text("abcdefghilmnoprstuaeiot", 5, " ", size));
            prompts.put("Korean, " + size, text(range('\uAC00', '\uD7A3'), 3, " ", size));
            prompts.put("Chinese, " + size, text(range('\u4E00', '\u7000'), 2, "", size));
        }
        prompts.values().forEach(prompt -> time(classifier, prompt));

        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        System.out.printf("%-22s%12s%12s%14s%n", "prompt, characters", "median us", "p99 us", "bytes a call");
        prompts.forEach((name, prompt) -> {
            long before = threads.getCurrentThreadAllocatedBytes();
            long[] nanos = time(classifier, prompt);
            long bytes = (threads.getCurrentThreadAllocatedBytes() - before) / CALLS;
            System.out.printf(
                    "%-22s%12.1f%12.1f%14d%n", name, nanos[CALLS / 2] / 1e3, nanos[CALLS * 99 / 100] / 1e3, bytes);
        });
    }

    private static long[] time(TaskClassifier classifier, String prompt) {
        long[] nanos = new long[CALLS];
        for (int i = 0; i < CALLS; i++) {
            long start = System.nanoTime();
            sink = classifier.classify(prompt).confidence();
            nanos[i] = System.nanoTime() - start;
        }
        Arrays.sort(nanos);
        return nanos;
    }

    /** Returns random words. Repetitive text has few distinct features, and would make the classifier look faster. */
    private static String text(String alphabet, int wordLength, String space, int size) {
        Random random = new Random(1);
        StringBuilder text = new StringBuilder("Summarize the following report in three sentences:\n");
        while (text.length() < size) {
            random.ints(wordLength, 0, alphabet.length()).forEach(at -> text.append(alphabet.charAt(at)));
            text.append(random.nextInt(12) == 0 ? ". " : space);
        }
        return text.substring(0, size);
    }

    private static String range(char first, char last) {
        return new String(IntStream.rangeClosed(first, last).toArray(), 0, last - first + 1);
    }
}
