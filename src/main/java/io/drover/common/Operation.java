package io.drover.common;

/** What a call asks of a model. */
public enum Operation {
    GENERATE,
    /** Shortens a history to items that can stand for it in later requests. */
    COMPACT,
    COUNT_TOKENS,
    EMBED,
    /** Gemini has separate routes and shapes for one text and for several. */
    EMBED_BATCH;

    /** Returns whether the model writes a reply, which another model could write in its place. */
    public boolean isGenerative() {
        return this == GENERATE || this == COMPACT;
    }

    public boolean isEmbedding() {
        return this == EMBED || this == EMBED_BATCH;
    }
}
