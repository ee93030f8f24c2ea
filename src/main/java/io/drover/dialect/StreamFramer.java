package io.drover.dialect;

import io.drover.common.CallFailure;
import io.drover.dialect.sse.SseEvent;

/** Puts one caller's stream on the wire, and adds what Drover itself has to say in it. */
public interface StreamFramer {
    byte[] NO_BYTES = {};

    default String contentType() {
        return "text/event-stream; charset=utf-8";
    }

    default byte[] frame(SseEvent event) {
        return event.raw();
    }

    byte[] heartbeat();

    /** The last bytes of a stream that failed. */
    byte[] failure(CallFailure failure);

    /** The last bytes of a stream that is complete. */
    default byte[] end() {
        return NO_BYTES;
    }
}
