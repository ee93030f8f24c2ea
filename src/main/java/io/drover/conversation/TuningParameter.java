package io.drover.conversation;

import tools.jackson.databind.JsonNode;

/** An optional generation setting. If a target does not support it, it is dropped and reported to the caller. */
public enum TuningParameter {
    MAX_OUTPUT,
    TEMPERATURE,
    TOP_P,
    TOP_K,
    SEED,
    PRESENCE_PENALTY,
    FREQUENCY_PENALTY,
    /** The stop sequences. The value is always a list. */
    STOP,
    PARALLEL_CALLS,
    CACHE_KEY,
    VERBOSITY,
    SERVICE_TIER,
    /** A {@code cache_control} value for the end of the tools. */
    TOOLS_CACHE_MARK,
    /** A {@code cache_control} value for the end of the history. */
    HISTORY_CACHE_MARK;

    /**
     * The value that a caller gave for a parameter.
     *
     * @param field the name of the parameter in the caller's dialect
     */
    public record Setting(String field, JsonNode value) {}

    public boolean isSampling() {
        return this == TEMPERATURE
                || this == TOP_P
                || this == TOP_K
                || this == PRESENCE_PENALTY
                || this == FREQUENCY_PENALTY;
    }
}
