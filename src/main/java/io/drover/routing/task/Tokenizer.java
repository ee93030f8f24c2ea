package io.drover.routing.task;

/**
 * Splits text into tokens. A token is a word, or else one syllable or symbol, so Korean and Chinese need no dictionary.
 */
final class Tokenizer {
    /** A word's first letters stand in for its stem. */
    private static final int STEM_CHARS = 6;

    private Tokenizer() {}

    static int tokenEnd(char[] text, int start, int limit) {
        int end = start + 1;
        if (NormalizedPromptExcerpt.isLetter(text[start])) {
            while (end < limit && NormalizedPromptExcerpt.isLetter(text[end])) {
                end++;
            }
        }
        return end;
    }

    static int hash(char[] text, int start, int end) {
        int hash = 0;
        for (int i = start; i < Math.min(end, start + STEM_CHARS); i++) {
            hash = FeatureExtractor.hash(hash, text[i]);
        }
        return hash;
    }
}
