package io.drover.dialect;

import io.drover.common.CallFailure;
import io.drover.dialect.sse.SseEvent;
import org.jspecify.annotations.Nullable;

/**
 * Turns one caller's stream into bytes, and supplies the heartbeats and errors that Drover itself adds to the stream.
 */
public interface StreamFramer {
    byte[] NO_BYTES = {};

    default String contentType() {
        return "text/event-stream; charset=utf-8";
    }

    default byte[] frame(SseEvent event) {
        return event.raw();
    }

    byte[] heartbeat();

    /** Returns the last bytes of a stream that failed. */
    byte[] failure(CallFailure failure);

    /** Returns the last bytes of a stream that is complete. */
    default byte[] end() {
        return NO_BYTES;
    }

    /** Returns the id that this framer gave the reply in an opening event of its own, before any provider had answered. */
    default @Nullable String announcedId() {
        return null;
    }
}
