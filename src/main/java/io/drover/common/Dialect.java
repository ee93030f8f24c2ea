package io.drover.common;

import java.util.List;
import java.util.Locale;

/** An API format that callers and providers speak. OpenAI's embeddings API counts as {@link #CHAT}. */
public enum Dialect {
    CHAT,
    RESPONSES,
    MESSAGES,
    GEMINI,
    /** Bedrock's Converse, which only providers speak. */
    CONVERSE;

    /** The dialects in which Drover takes calls. */
    public static final List<Dialect> OF_CALLERS = List.of(CHAT, RESPONSES, MESSAGES, GEMINI);

    private final String label = name().toLowerCase(Locale.ROOT);

    public String label() {
        return label;
    }
}
