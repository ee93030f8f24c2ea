package io.drover.dialect.codec;

import io.drover.common.Digests;
import io.drover.common.Ids;
import java.util.regex.Pattern;

/** Tool-call ids that every provider takes: at most 40 letters, digits, dashes and underscores. */
public final class ToolCallIds {
    public static final int LONGEST = 40;

    private static final Pattern FITS = Pattern.compile("[A-Za-z0-9_-]{1," + LONGEST + "}");

    /** Some servers number their calls from zero in every reply. */
    private static final int SHORTEST_UNIQUE = 10;

    private ToolCallIds() {}

    /** The same id always gives the same result. */
    public static String fitted(String id) {
        return FITS.matcher(id).matches() ? id : "call_" + Digests.sha256Hex(id).substring(0, 24);
    }

    /** For a call that a model has just made, which any provider may be shown next. */
    static String forCaller(String id) {
        return id.length() >= SHORTEST_UNIQUE && FITS.matcher(id).matches() ? id : Ids.next("call_");
    }
}
