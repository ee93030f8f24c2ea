package io.drover.cache;

import java.util.Map;

/**
 * A cached reply, exactly as its first caller received it.
 *
 * @param body the whole body of a reply that was not streamed, or a stream's events before its closing ones
 * @param ending a stream's closing events, or no bytes if the reply was not streamed
 */
public record CachedReply(Map<String, String> headers, byte[] body, byte[] ending) {
    private static final int OVERHEAD_BYTES = 600;

    int weight() {
        return OVERHEAD_BYTES + body.length + ending.length;
    }
}
