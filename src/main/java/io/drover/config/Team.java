package io.drover.config;

import io.drover.common.RateLimits;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import org.jspecify.annotations.Nullable;

/** The budget and rate limits that all the keys of a team share, and their default for {@code capture}. */
public record Team(
        @NotNull(message = Settings.REQUIRED_MESSAGE)
        @Pattern(regexp = Settings.LABEL_PATTERN, message = Settings.LABEL_MESSAGE)
        String name,

        @Valid @Nullable Budget budget,
        @Positive @Nullable Integer rpm,
        @Positive @Nullable Long tpm,
        @Positive @Nullable Integer maxConcurrent,
        @Nullable Boolean capture) {

    public RateLimits limits() {
        return new RateLimits(rpm, tpm, maxConcurrent);
    }
}
