package io.drover.dialect.scan;

import io.drover.common.FailureKind;
import java.util.Locale;
import java.util.Set;

/** Refuses the spellings and places in which a server would obey a member that Drover has not checked. */
public final class MemberNames {

    private static final Set<String> CHECKED = Set.of(
            "model",
            "stream",
            "stream_options",
            "background",
            "tools",
            "fallbacks",
            "models",
            "previous_response_id",
            "conversation");

    private static final Set<String> OUTPUT_BOUNDS =
            Set.of("max_tokens", "max_completion_tokens", "max_output_tokens", "n", "best_of");

    private MemberNames() {}

    /** The name as a server written in Go matches it. Going through upper case also folds the long s. */
    public static String folded(String name) {
        return name.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }

    /** @param name of a member of the request that was not recognized as it is written */
    public static void refuseOtherCase(String name) {
        if (CHECKED.contains(folded(name))) {
            throw FailureKind.BAD_REQUEST.because("Write \"" + name + "\" in lower case.");
        }
    }

    /** A proxy that hands {@code extra_body} to OpenAI's SDK has its members replace those of the request. */
    public static void refuseInExtraBody(String name) {
        if (CHECKED.contains(name) || OUTPUT_BOUNDS.contains(name)) {
            throw FailureKind.BAD_REQUEST.because(
                    "Write \"" + name + "\" at the top of the request, and not in \"extra_body\".");
        }
    }
}
