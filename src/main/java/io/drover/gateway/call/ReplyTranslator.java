package io.drover.gateway.call;

import io.drover.dialect.codec.MemoryFootprint;
import io.drover.dialect.sse.SseEvent;
import java.util.List;

/**
 * Puts a provider's reply into the caller's dialect. It runs before the attempt ends, so that a reply which cannot be
 * translated is a failed attempt. Each method throws a {@code CallFailure} for such a reply.
 */
public interface ReplyTranslator extends MemoryFootprint {

    /** For a provider that speaks the caller's dialect. */
    ReplyTranslator NONE = new ReplyTranslator() {};

    /** The heap that {@link #translateWhole} takes while it runs; zero if that is too little to count. */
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

    /** @param events those that say that the stream is complete */
    default List<SseEvent> translateEnding(List<SseEvent> events) {
        return events;
    }
}
