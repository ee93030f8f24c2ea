package io.drover.dialect.codec;

import io.drover.common.Digests;
import io.drover.common.Ids;
import java.util.regex.Pattern;

/** Tool-call ids that every provider takes: at most 40 letters, digits, dashes and underscores. */
public final class ToolCallIds {
    public static final int MAX_CHARS = 40;

    private static final Pattern VALID_ID = Pattern.compile("[A-Za-z0-9_-]{1," + MAX_CHARS + "}");

    /** Some servers number their calls from zero in every reply. */
    private static final int MIN_UNIQUE_CHARS = 10;

    private ToolCallIds() {}

    /** The same id always gives the same result. */
    public static String normalize(String id) {
        return VALID_ID.matcher(id).matches()
                ? id
                : "call_" + Digests.sha256Hex(id).substring(0, 24);
    }

    /** For a call that a model has just made, which any provider may be shown next. */
    static String forCaller(String id) {
        return id.length() >= MIN_UNIQUE_CHARS && VALID_ID.matcher(id).matches() ? id : Ids.next("call_");
    }
}
