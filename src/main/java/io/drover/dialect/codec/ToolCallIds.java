package io.drover.dialect.codec;

import io.drover.common.Digests;
import io.drover.common.Ids;
import java.util.regex.Pattern;

/** Produces tool-call ids that every provider accepts: at most 40 letters, digits, dashes and underscores. */
public final class ToolCallIds {
    public static final int MAX_CHARS = 40;

    private static final Pattern VALID_ID = Pattern.compile("[A-Za-z0-9_-]{1," + MAX_CHARS + "}");

    /** A shorter id is not trusted to be unique, because some servers number their calls from zero in every reply. */
    private static final int MIN_UNIQUE_CHARS = 10;

    private static final Pattern SHORT_ID = Pattern.compile("[A-Za-z0-9]{9}");

    private ToolCallIds() {}

    /** Returns an id of nine letters or digits, the only form that Mistral's models take. */
    public static String shorten(String id) {
        return SHORT_ID.matcher(id).matches() ? id : Digests.sha256Hex(id).substring(0, 9);
    }

    /** Replaces an invalid id with a hash of it. The same id always gives the same result. */
    public static String normalize(String id) {
        return VALID_ID.matcher(id).matches()
                ? id
                : "call_" + Digests.sha256Hex(id).substring(0, 24);
    }

    /**
     * Returns the id to give the caller for a new tool call. It must be valid and unique, because any provider may see
     * it next.
     */
    static String forCaller(String id) {
        return id.length() >= MIN_UNIQUE_CHARS && VALID_ID.matcher(id).matches() ? id : Ids.next("call_");
    }
}
