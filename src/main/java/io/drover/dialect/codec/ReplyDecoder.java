package io.drover.dialect.codec;

import tools.jackson.databind.JsonNode;

/** Reads one provider's reply into neutral events. What it does not know, it passes over. */
public interface ReplyDecoder {
    void decodeEvent(JsonNode event);

    void decodeWhole(JsonNode reply);

    /** The reply is over; hand on whatever was held back. */
    default void end() {}

    /** About how much of the heap the events take that it is holding back. */
    default long retainedBytes() {
        return 0;
    }
}
