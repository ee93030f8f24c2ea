package io.drover.dialect.translation;

import io.drover.common.Dialect;
import io.drover.dialect.Endpoint;
import io.drover.dialect.Protocol;
import io.drover.dialect.StreamFramer;
import io.drover.dialect.chat.ChatProtocol;
import io.drover.dialect.converse.ConverseProtocol;
import io.drover.dialect.eventstream.EventStreamFramer;
import io.drover.dialect.gemini.GeminiProtocol;
import io.drover.dialect.messages.MessagesProtocol;
import io.drover.dialect.responses.ResponsesProtocol;

/** Looks up the {@link Protocol} of a dialect. */
public final class Protocols {
    private Protocols() {}

    public static Protocol of(Dialect dialect) {
        return switch (dialect) {
            case CHAT -> ChatProtocol.INSTANCE;
            case RESPONSES -> ResponsesProtocol.INSTANCE;
            case MESSAGES -> MessagesProtocol.INSTANCE;
            case GEMINI -> GeminiProtocol.INSTANCE;
            case CONVERSE -> ConverseProtocol.INSTANCE;
        };
    }

    /** Creates the framer of a stream to a caller at this endpoint. */
    public static StreamFramer newStreamFramer(Endpoint endpoint, String model, boolean altSse) {
        return endpoint.isInvokeModel()
                ? EventStreamFramer.INVOKE_MODEL
                : of(endpoint.dialect()).newStreamFramer(model, altSse);
    }
}
