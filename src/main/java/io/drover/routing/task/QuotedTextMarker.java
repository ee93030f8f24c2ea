package io.drover.routing.task;

import java.util.Arrays;

/**
 * Marks the text inside quotation marks and code fences. Such text counts as pasted, even if it reads like an
 * instruction.
 */
final class QuotedTextMarker {
    private QuotedTextMarker() {}

    /**
     * Returns true for each quoted character. The opening mark stays unmarked, so that it represents the quotation in
     * its clause.
     */
    static boolean[] mark(NormalizedPromptExcerpt excerpt) {
        char[] text = excerpt.text;
        boolean[] quoted = new boolean[excerpt.length];
        // If one apostrophe has no closing partner, later ones have none either, and searching again would take
        // quadratic time.
        boolean apostrophesPair = true;
        int i = 0;
        while (i < excerpt.length) {
            int end = -1;
            if (isFence(excerpt, i)) {
                end = fenceEnd(excerpt, i);
            } else if (text[i] == '"') {
                end = quoteEnd(excerpt, i);
            } else if (text[i] == '\''
                    && apostrophesPair
                    && (i == 0 || !NormalizedPromptExcerpt.isLetter(text[i - 1]))) {
                end = quoteEnd(excerpt, i);
                apostrophesPair = end > 0;
            }
            // Quotation marks around the whole prompt are ignored.
            if (end > 0 && end - i < excerpt.length) {
                Arrays.fill(quoted, i + 1, end, true);
                i = end;
            } else {
                i++;
            }
        }
        return quoted;
    }

    private static int quoteEnd(NormalizedPromptExcerpt excerpt, int start) {
        char mark = excerpt.text[start];
        for (int i = start + 1; i < excerpt.length; i++) {
            if (excerpt.text[i] == mark
                    && (mark == '"'
                            || i + 1 == excerpt.length
                            || !NormalizedPromptExcerpt.isLetter(excerpt.text[i + 1]))) {
                return i + 1;
            }
        }
        return -1;
    }

    private static int fenceEnd(NormalizedPromptExcerpt excerpt, int start) {
        for (int i = start + 3; i < excerpt.length; i++) {
            if (isFence(excerpt, i)) {
                return i + 3;
            }
        }
        return -1;
    }

    private static boolean isFence(NormalizedPromptExcerpt excerpt, int at) {
        char[] text = excerpt.text;
        return (text[at] == '`' || text[at] == '"')
                && at + 2 < excerpt.length
                && text[at + 1] == text[at]
                && text[at + 2] == text[at];
    }
}
