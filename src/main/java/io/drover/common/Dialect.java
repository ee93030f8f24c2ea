package io.drover.common;

import java.util.Locale;

/** An API format that callers and providers speak. OpenAI's embeddings API counts as {@link #CHAT}. */
public enum Dialect {
    CHAT,
    RESPONSES,
    MESSAGES,
    GEMINI,
    /** Bedrock's Converse. */
    CONVERSE;

    private final String label = name().toLowerCase(Locale.ROOT);

    public String label() {
        return label;
    }
}
