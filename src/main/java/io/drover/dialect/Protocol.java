package io.drover.dialect;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.dialect.chat.ChatProtocol;
import io.drover.dialect.codec.Codec;
import io.drover.dialect.gemini.GeminiProtocol;
import io.drover.dialect.messages.MessagesProtocol;
import io.drover.dialect.responses.ResponsesProtocol;
import tools.jackson.databind.node.ObjectNode;

/** What Drover knows of one dialect. */
public interface Protocol {
    static Protocol of(Dialect dialect) {
        return switch (dialect) {
            case CHAT -> ChatProtocol.INSTANCE;
            case RESPONSES -> ResponsesProtocol.INSTANCE;
            case MESSAGES -> MessagesProtocol.INSTANCE;
            case GEMINI -> GeminiProtocol.INSTANCE;
        };
    }

    /** @param choices how many answers the request asked for */
    ReplyScanner watch(int choices);

    /** @param altSse whether the caller's query has {@code alt=sse} */
    StreamFramer framer(String model, boolean altSse);

    Codec codec();

    /** The envelope that makes this dialect's SDKs raise the right exception. */
    ObjectNode error(CallFailure failure);
}
