package io.drover.conversation;

import tools.jackson.databind.JsonNode;

/** A setting that a target may lack, in which case it is dropped and reported. */
public enum TuningParameter {
    MAX_OUTPUT,
    TEMPERATURE,
    TOP_P,
    TOP_K,
    SEED,
    PRESENCE_PENALTY,
    FREQUENCY_PENALTY,
    /** Always a list. */
    STOP,
    PARALLEL_CALLS,
    CACHE_KEY,
    VERBOSITY;

    /** @param field what the caller's dialect calls it */
    public record Setting(String field, JsonNode value) {}

    public boolean isSampling() {
        return this == TEMPERATURE
                || this == TOP_P
                || this == TOP_K
                || this == PRESENCE_PENALTY
                || this == FREQUENCY_PENALTY;
    }
}
