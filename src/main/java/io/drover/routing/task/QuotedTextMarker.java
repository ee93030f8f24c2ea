package io.drover.routing.task;

import java.util.Arrays;

/**
 * Marks the text inside quotation marks and code fences. Such text counts as pasted, even if it
 * reads like an instruction.
 */
final class QuotedTextMarker {
    private QuotedTextMarker() {}

    /**
     * Returns true for each quoted character. The opening mark stays unmarked, so that it
     * represents the quotation in its clause.
     */
    static boolean[] mark(NormalizedPromptExcerpt window) {
        char[] text = window.text;
        boolean[] quoted = new boolean[window.length];
        // If one apostrophe has no closing partner, later ones have none either, and searching
        // again would take quadratic time.
        boolean apostrophesPair = true;
        int i = 0;
        while (i < window.length) {
            int end = -1;
            if (isFence(window, i)) {
                end = fenceEnd(window, i);
            } else if (text[i] == '"') {
                end = quoteEnd(window, i);
            } else if (text[i] == '\''
                    && apostrophesPair
                    && (i == 0 || !NormalizedPromptExcerpt.isLetter(text[i - 1]))) {
                end = quoteEnd(window, i);
                apostrophesPair = end > 0;
            }
            // Quotation marks around the whole prompt are ignored.
            if (end > 0 && end - i < window.length) {
                Arrays.fill(quoted, i + 1, end, true);
                i = end;
            } else {
                i++;
            }
        }
        return quoted;
    }

    private static int quoteEnd(NormalizedPromptExcerpt window, int start) {
        char mark = window.text[start];
        for (int i = start + 1; i < window.length; i++) {
            if (window.text[i] == mark
                    && (mark == '"'
                            || i + 1 == window.length
                            || !NormalizedPromptExcerpt.isLetter(window.text[i + 1]))) {
                return i + 1;
            }
        }
        return -1;
    }

    private static int fenceEnd(NormalizedPromptExcerpt window, int start) {
        for (int i = start + 3; i < window.length; i++) {
            if (isFence(window, i)) {
                return i + 3;
            }
        }
        return -1;
    }

    private static boolean isFence(NormalizedPromptExcerpt window, int at) {
        char[] text = window.text;
        return (text[at] == '`' || text[at] == '"')
                && at + 2 < window.length
                && text[at + 1] == text[at]
                && text[at + 2] == text[at];
    }
}
