package io.drover.routing.task;

/**
 * The beginning and end of a prompt, normalized to lower case and to one form each of digits, spaces and quotation
 * marks.
 */
final class NormalizedPromptExcerpt {
    static final int CHARS_PER_END = 400;

    /** Bounds the leading and trailing white space that is skipped, so that the time does not grow with the prompt. */
    private static final int MAX_PADDING_CHARS = 2_000;

    final char[] text;
    final int length;

    /** The number of word boundaries inside camelCase and snake_case names, counted before normalization hides them. */
    int identifierJoints;

    NormalizedPromptExcerpt(String prompt) {
        int start = 0;
        int end = prompt.length();
        while (start < Math.min(end, MAX_PADDING_CHARS) && prompt.charAt(start) <= ' ') {
            start++;
        }
        while (end > Math.max(start, prompt.length() - MAX_PADDING_CHARS) && prompt.charAt(end - 1) <= ' ') {
            end--;
        }
        text = new char[Math.min(end - start, 2 * CHARS_PER_END) + 1];
        if (end - start <= 2 * CHARS_PER_END) {
            length = copy(prompt, start, end, 0);
        } else {
            int head = copy(prompt, start, start + CHARS_PER_END, 0);
            text[head] = '\n';
            length = copy(prompt, end - CHARS_PER_END, end, head + 1);
        }
    }

    private int copy(String prompt, int from, int to, int offset) {
        int at = offset;
        for (int i = from; i < to; i++) {
            char c = fold(prompt.charAt(i));
            char last = at == 0 ? '\n' : text[at - 1];
            if (i > from && isIdentifierJoint(prompt.charAt(i - 1), prompt.charAt(i))) {
                identifierJoints++;
            }
            if (c == '\n' && last == ' ') {
                text[at - 1] = c;
            } else if (!((c == ' ' || c == '\n') && last == '\n') && !((c == ' ' || c == '0') && last == c)) {
                text[at++] = c;
            }
        }
        return at;
    }

    private static boolean isIdentifierJoint(char before, char c) {
        return before >= 'a' && before <= 'z' && (c == '_' || (c >= 'A' && c <= 'Z'));
    }

    static char fold(char c) {
        if (c < 0x80) {
            if (c >= 'A' && c <= 'Z') {
                return (char) (c + ('a' - 'A'));
            }
            return c >= '0' && c <= '9' ? '0' : c < ' ' && c != '\n' ? ' ' : c;
        }
        return switch (c) {
            case '“', '”', '「', '」', '『', '』', '«', '»' -> '"';
            case '‘', '’' -> '\'';
            case '\u00A0', '\u3000', '\uFEFF' -> ' ';
            // No space follows these marks, so they must stay distinct from their ASCII equivalents.
            case '？', '！', '：' -> c;
            default ->
                c >= '！' && c <= '～' ? fold((char) (c - '！' + '!')) : isSyllable(c) ? c : Character.toLowerCase(c);
        };
    }

    /** Returns whether the character is Han, kana or Hangul, in which spaces do not separate the units of meaning. */
    static boolean isSyllable(char c) {
        return (c >= 0x3040 && c <= 0x9FFF) || (c >= 0xAC00 && c <= 0xD7A3);
    }

    /** Returns whether the character is a letter of a script that puts spaces between words. */
    static boolean isLetter(char c) {
        return c < 0x80 ? c >= 'a' && c <= 'z' : c < 0x2000 && Character.isLetter(c);
    }
}
