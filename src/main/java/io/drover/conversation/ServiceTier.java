package io.drover.conversation;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A way of serving a call that has a price of its own. A reply may report several, and their factors multiply. */
public enum ServiceTier {
    FLEX,
    BATCH,
    PRIORITY,
    /** Anthropic's fast mode, and Bedrock's optimized latency. OpenAI also takes this name in a request, and reports it as {@link #PRIORITY}. */
    FAST,
    ULTRAFAST,
    /** Inference in the United States only, which Anthropic reports as {@code inference_geo}. */
    US;

    /** Returns the tier that a provider means by {@code name}, or null for its standard tier and for an unknown one. */
    public static @Nullable ServiceTier named(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "flex", "on_demand_flex" -> FLEX;
            case "batch" -> BATCH;
            case "priority", "on_demand_priority" -> PRIORITY;
            case "fast", "optimized" -> FAST;
            case "ultrafast" -> ULTRAFAST;
            case "us" -> US;
            default -> null;
        };
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
