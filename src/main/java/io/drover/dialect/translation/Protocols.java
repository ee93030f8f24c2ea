package io.drover.dialect.translation;

import io.drover.common.Dialect;
import io.drover.dialect.Protocol;
import io.drover.dialect.ProviderProtocol;
import io.drover.dialect.chat.ChatProtocol;
import io.drover.dialect.converse.ConverseProtocol;
import io.drover.dialect.gemini.GeminiProtocol;
import io.drover.dialect.messages.MessagesProtocol;
import io.drover.dialect.responses.ResponsesProtocol;

/** Looks up the {@link Protocol} of a dialect. No other class refers to the implementations. */
public final class Protocols {
    private Protocols() {}

    /** @param dialect one of {@link Dialect#OF_CALLERS} */
    public static Protocol of(Dialect dialect) {
        return switch (dialect) {
            case CHAT -> ChatProtocol.INSTANCE;
            case RESPONSES -> ResponsesProtocol.INSTANCE;
            case MESSAGES -> MessagesProtocol.INSTANCE;
            case GEMINI -> GeminiProtocol.INSTANCE;
            case CONVERSE -> throw new IllegalArgumentException("Only providers speak Converse");
        };
    }

    public static ProviderProtocol ofProvider(Dialect dialect) {
        return dialect == Dialect.CONVERSE ? ConverseProtocol.INSTANCE : of(dialect);
    }
}
