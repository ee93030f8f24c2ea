package io.drover.common;

import org.jspecify.annotations.Nullable;

/** Limits on requests per minute, tokens per minute and concurrent calls. A null value means no limit. */
public record RateLimits(
        @Nullable Integer rpm, @Nullable Long tpm, @Nullable Integer maxConcurrent) {

    public static final RateLimits NONE = new RateLimits(null, null, null);
}
