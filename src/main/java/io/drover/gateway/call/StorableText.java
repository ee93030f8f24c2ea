package io.drover.gateway.call;

import java.util.regex.Pattern;

/** Makes a text of a caller or a provider fit to be recorded. */
public final class StorableText {
    private static final int MAX_LENGTH = 200;
    private static final Pattern UNSTORABLE_CHARACTERS = Pattern.compile("[\\p{Cc}\\p{Cs}]");

    private StorableText() {}

    /** Truncates text and replaces what a database may refuse: control characters and unpaired surrogates. */
    public static String of(String text) {
        String cut = text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) : text;
        return isPrintableAscii(cut) ? cut : UNSTORABLE_CHARACTERS.matcher(cut).replaceAll("?");
    }

    private static boolean isPrintableAscii(String text) {
        for (int index = 0; index < text.length(); index++) {
            if (text.charAt(index) < ' ' || text.charAt(index) > '~') {
                return false;
            }
        }
        return true;
    }
}
