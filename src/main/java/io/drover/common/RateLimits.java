package io.drover.common;

import org.jspecify.annotations.Nullable;

/** Requests and tokens per minute, and calls at once. What is absent is unlimited. */
public record RateLimits(
        @Nullable Integer rpm, @Nullable Long tpm, @Nullable Integer maxConcurrent) {

    public static final RateLimits NONE = new RateLimits(null, null, null);
}
