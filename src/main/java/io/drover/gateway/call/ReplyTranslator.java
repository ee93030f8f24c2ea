package io.drover.gateway.call;

import io.drover.dialect.codec.MemoryFootprint;
import io.drover.dialect.sse.SseEvent;
import java.util.List;

/**
 * Translates a provider's reply into the caller's dialect. It runs before the attempt ends, so that a reply which
 * cannot be translated is a failed attempt. Each method throws a {@code CallFailure} for such a reply.
 */
public interface ReplyTranslator extends MemoryFootprint {

    /** Leaves the reply unchanged, for a provider that speaks the caller's dialect. */
    ReplyTranslator NONE = new ReplyTranslator() {};

    /**
     * Returns the heap that {@link #translateWhole} takes while it runs, or zero if that is too little to be charged.
     */
    default long heapBytesToTranslate(byte[] body) {
        return 0;
    }

    @Override
    default long retainedBytes() {
        return 0;
    }

    @Override
    default long bytesNeededToFinish() {
        return 0;
    }

    default byte[] translateWhole(byte[] body) {
        return body;
    }

    default List<SseEvent> translateEvents(List<SseEvent> events) {
        return events;
    }

    /** @param events the events that mark the stream as complete */
    default List<SseEvent> translateEnding(List<SseEvent> events) {
        return events;
    }
}
