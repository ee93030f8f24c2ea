package io.drover.dialect.scan;

import io.drover.common.FailureKind;
import java.util.Locale;
import java.util.Set;

/** Rejects a request member that a server would obey, but whose spelling or position hides it from Drover's checks. */
public final class JsonFieldNameValidator {

    private static final Set<String> CHECKED_MEMBERS = Set.of(
            "model",
            "stream",
            "stream_options",
            "background",
            "tools",
            "fallbacks",
            "models",
            "previous_response_id",
            "conversation");

    private static final Set<String> OUTPUT_LIMIT_MEMBERS =
            Set.of("max_tokens", "max_completion_tokens", "max_output_tokens", "n", "best_of");

    private JsonFieldNameValidator() {}

    /** Returns the name as a server written in Go matches it. Going through upper case also folds the long s. */
    public static String foldCase(String name) {
        return name.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }

    /** Rejects a member that the scanner did not recognize, if it is a checked member in another letter case. */
    public static void rejectIfMiscased(String name) {
        if (CHECKED_MEMBERS.contains(foldCase(name))) {
            throw FailureKind.BAD_REQUEST.because("Write \"" + name + "\" in lower case.");
        }
    }

    /** If a proxy passes {@code extra_body} to OpenAI's SDK, its members replace those of the request. */
    public static void rejectIfHiddenInExtraBody(String name) {
        if (CHECKED_MEMBERS.contains(name) || OUTPUT_LIMIT_MEMBERS.contains(name)) {
            throw FailureKind.BAD_REQUEST.because(
                    "Write \"" + name + "\" at the top of the request, and not in \"extra_body\".");
        }
    }
}
