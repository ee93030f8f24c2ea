package io.drover.dialect.codec;

import tools.jackson.databind.JsonNode;

/** Decodes one provider reply into neutral events. Anything that it does not recognize is skipped. */
public interface ReplyDecoder extends MemoryFootprint {
    void decodeEvent(JsonNode event);

    void decodeWhole(JsonNode reply);

    /** Ends the reply, and emits any events that were held back. */
    default void end() {}

    @Override
    default long retainedBytes() {
        return 0;
    }

    /** Returns the bytes that an encoder would need for the events that are being held back. */
    @Override
    default long bytesNeededToFinish() {
        return 0;
    }
}
