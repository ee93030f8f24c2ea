package io.drover.common;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Suggests the known names that are closest to a misspelled one. */
public final class SpellingSuggestions {

    /** Edit distance takes quadratic time, and the text may come from a caller. */
    private static final int MAX_COMPARED_CHARS = 80;

    private SpellingSuggestions() {}

    /** Returns up to {@code limit} of the {@code names}, nearest first. */
    public static List<String> nearest(String typed, Collection<String> names, int limit) {
        String wanted =
                typed.substring(0, Math.min(typed.length(), MAX_COMPARED_CHARS)).toLowerCase(Locale.ROOT);
        return names.stream()
                .map(name -> Map.entry(name, editDistance(wanted, name.toLowerCase(Locale.ROOT))))
                .sorted(Map.Entry.comparingByValue())
                .limit(limit)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Returns a question about the nearest of the {@code names}, after a space, or an empty string if there are none. */
    public static String didYouMean(String typed, Collection<String> names) {
        return nearest(typed, names, 1).stream()
                .findFirst()
                .map(" Did you mean %s?"::formatted)
                .orElse("");
    }

    /** Returns the nearest of the {@code names}, but only if a slip of the hand could explain the difference. */
    public static Optional<String> likelyMeant(String typed, Collection<String> names) {
        if (typed.length() > MAX_COMPARED_CHARS) {
            return Optional.empty();
        }
        String wanted = typed.toLowerCase(Locale.ROOT);
        return nearest(wanted, names, names.size()).stream()
                .filter(name -> isSlip(wanted, name.toLowerCase(Locale.ROOT)))
                .findFirst();
    }

    private static boolean isSlip(String typed, String name) {
        int distance = editDistance(typed, name);
        boolean lettersSwapped = distance == 2
                && Arrays.equals(
                        typed.chars().sorted().toArray(), name.chars().sorted().toArray());
        return lettersSwapped || distance <= Math.min(2, Math.max(typed.length(), name.length()) / 4);
    }

    private static int editDistance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
