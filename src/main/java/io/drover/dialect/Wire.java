package io.drover.dialect;

import io.drover.conversation.CallFailure;
import io.drover.conversation.Dialect;
import io.drover.dialect.chat.ChatWire;
import io.drover.dialect.codec.Codec;
import io.drover.dialect.gemini.GeminiWire;
import io.drover.dialect.messages.MessagesWire;
import io.drover.dialect.responses.ResponsesWire;
import tools.jackson.databind.node.ObjectNode;

/** What Drover knows of one dialect. */
public interface Wire {
    static Wire of(Dialect dialect) {
        return switch (dialect) {
            case CHAT -> ChatWire.INSTANCE;
            case RESPONSES -> ResponsesWire.INSTANCE;
            case MESSAGES -> MessagesWire.INSTANCE;
            case GEMINI -> GeminiWire.INSTANCE;
        };
    }

    /** @param choices how many answers the request asked for */
    ReplyWatch watch(int choices);

    /** @param altSse whether the caller's query has {@code alt=sse} */
    StreamFramer framer(String model, boolean altSse);

    Codec codec();

    /** The envelope that makes this dialect's SDKs raise the right exception. */
    ObjectNode error(CallFailure failure);
}
