package io.drover.cache;

import io.drover.common.ReplyAttribution;
import io.drover.model.TaskType;
import org.jspecify.annotations.Nullable;

/**
 * A cached reply, exactly as its first caller received it.
 * @param task the task that {@code auto} chose the model for; null if the caller named the model
 * @param body the whole body of a reply that was not streamed, or a stream's events before its closing ones
 * @param ending a stream's closing events, or no bytes if the reply was not streamed
 */
public record CachedReply(
        ReplyAttribution attribution, @Nullable TaskType task, byte[] body, byte[] ending) {
    private static final int OVERHEAD_BYTES = 600;

    int weight() {
        return OVERHEAD_BYTES + body.length + ending.length;
    }
}
