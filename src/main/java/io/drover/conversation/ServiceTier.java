package io.drover.conversation;

/** A way of serving a call that has a price of its own. A reply may report several, and their factors multiply. */
public enum ServiceTier {
    FLEX,
    BATCH,
    PRIORITY,
    /** Anthropic's fast mode. OpenAI also takes this name in a request, and reports it as {@link #PRIORITY}. */
    FAST,
    ULTRAFAST,
    /** Inference in the United States only, which Anthropic reports as {@code inference_geo}. */
    US
}
