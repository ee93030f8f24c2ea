package io.drover.common;

/** What a call asks of a model. */
public enum Operation {
    GENERATE,
    COUNT_TOKENS,
    EMBED,
    /** Gemini has separate routes and shapes for one text and for several. */
    EMBED_BATCH;

    public boolean isEmbedding() {
        return this == EMBED || this == EMBED_BATCH;
    }
}
