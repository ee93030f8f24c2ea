package io.drover.conversation;

/** A wire format, as callers and providers speak it. OpenAI's embeddings count as {@link #CHAT}. */
public enum Dialect {
    CHAT,
    RESPONSES,
    MESSAGES,
    GEMINI
}
