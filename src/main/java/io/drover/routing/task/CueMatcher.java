package io.drover.routing.task;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the phrases of {@code cues.txt} in the normalized text of a {@link NormalizedPromptExcerpt}. */
final class CueMatcher {
    private static final CueMatcher INSTANCE = new CueMatcher();

    private final Node root = new Node();
    private int fingerprint;

    /** @param cues the {@link CuePhraseKind#bit}s of the matched phrase */
    record Match(long cues, int end) {}

    private CueMatcher() {
        CuePhraseKind cue = CuePhraseKind.REQUEST;
        for (String line : read().split("\n", -1)) {
            if (line.startsWith("[")) {
                cue = CuePhraseKind.valueOf(line.substring(1, line.indexOf(']')).toUpperCase(Locale.ROOT));
            } else if (!line.isBlank() && !line.startsWith("# ")) {
                for (String phrase : line.split(", ", -1)) {
                    add(phrase.strip(), cue);
                }
            }
        }
    }

    static CueMatcher getInstance() {
        return INSTANCE;
    }

    int fingerprint() {
        return fingerprint;
    }

    /**
     * Returns the longest phrase at {@code start}, so that "machine translation" can have other cues than "machine".
     */
    @Nullable
    Match match(char[] text, int start, int limit) {
        long cues = 0;
        long stems = 0;
        int end = start;
        Node node = root;
        for (int i = start; i < limit && (node = node.child(text[i])) != null; i++) {
            boolean midWord = i + 1 < limit
                    && NormalizedPromptExcerpt.isLetter(text[i])
                    && NormalizedPromptExcerpt.isLetter(text[i + 1]);
            // A stem still counts when a whole word that starts with it is listed under another cue.
            stems = NormalizedPromptExcerpt.isLetter(text[i]) ? stems | node.stems : 0;
            long here = midWord ? node.stems : node.stems | node.words;
            if (here != 0) {
                cues = here | stems;
                end = i + 1;
            }
        }
        return cues == 0 ? null : new Match(cues, end);
    }

    private void add(String phrase, CuePhraseKind cue) {
        boolean stem = phrase.endsWith("~");
        Node node = root;
        for (int i = 0; i < phrase.length() - (stem ? 1 : 0); i++) {
            node = node.getOrAddChild(NormalizedPromptExcerpt.fold(phrase.charAt(i)));
        }
        if (stem) {
            node.stems |= cue.bit();
        } else {
            node.words |= cue.bit();
        }
        fingerprint += (cue.bit() + phrase).hashCode();
    }

    private static String read() {
        try (InputStream in = Objects.requireNonNull(CueMatcher.class.getResourceAsStream("cues.txt"), "cues.txt")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Node {
        private char[] keys = {};
        private Node[] children = {};
        private long words;
        private long stems;

        @Nullable
        Node child(char c) {
            int at = Arrays.binarySearch(keys, c);
            return at < 0 ? null : children[at];
        }

        Node getOrAddChild(char c) {
            int at = Arrays.binarySearch(keys, c);
            if (at < 0) {
                at = -at - 1;
                keys = Arrays.copyOf(keys, keys.length + 1);
                children = Arrays.copyOf(children, keys.length);
                System.arraycopy(keys, at, keys, at + 1, keys.length - at - 1);
                System.arraycopy(children, at, children, at + 1, keys.length - at - 1);
                keys[at] = c;
                children[at] = new Node();
            }
            return children[at];
        }
    }
}
