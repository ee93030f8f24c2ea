package io.drover.dialect.codec;

import tools.jackson.databind.JsonNode;

/** Decodes one provider reply into neutral events. Anything that it does not recognize is skipped. */
public interface ReplyDecoder {
    void decodeEvent(JsonNode event);

    void decodeWhole(JsonNode reply);

    /** Ends the reply, and emits any events that were held back. */
    default void end() {}

    /** Returns the approximate heap size of the events that are being held back. */
    default long retainedBytes() {
        return 0;
    }
}
