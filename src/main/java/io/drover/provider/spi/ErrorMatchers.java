package io.drover.provider.spi;

import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Makes the tests of a table of error rules. Each takes regular expressions, of which one must match in any letter case. */
public final class ErrorMatchers {
    private ErrorMatchers() {}

    /** Looks in the error's codes and anywhere in its message. */
    public static Predicate<ProviderError> mentions(String... wordings) {
        Pattern pattern = anyOf(wordings);
        return error -> error.mentions(pattern);
    }

    public static Predicate<ProviderError> hasCode(String... codes) {
        Pattern pattern = anyOf(codes);
        return error -> error.hasCode(pattern);
    }

    public static Predicate<ProviderError> beginsWith(String... wordings) {
        Pattern pattern = anyOf(wordings);
        return error -> error.beginsWith(pattern);
    }

    private static Pattern anyOf(String... alternatives) {
        return Pattern.compile(String.join("|", alternatives), Pattern.CASE_INSENSITIVE);
    }
}
