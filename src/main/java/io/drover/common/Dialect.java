package io.drover.common;

import java.util.Locale;

/** A wire format, as callers and providers speak it. OpenAI's embeddings count as {@link #CHAT}. */
public enum Dialect {
    CHAT,
    RESPONSES,
    MESSAGES,
    GEMINI;

    private final String label = name().toLowerCase(Locale.ROOT);

    public String label() {
        return label;
    }
}
