package io.drover.cache;

import java.util.Map;

/**
 * A reply as its first caller got it.
 *
 * @param body all of a whole reply, or a stream's events up to its ending
 * @param ending empty for a whole reply
 */
public record CachedReply(Map<String, String> headers, byte[] body, byte[] ending) {
    private static final int OVERHEAD_BYTES = 600;

    int weight() {
        return OVERHEAD_BYTES + body.length + ending.length;
    }
}
