package io.drover.model;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.PositiveOrZero;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code canary} section of a deployment, which tries the deployment on a small share of calls.
 *
 * @param percent the share of the model's calls that go to the canary
 * @param maxErrorRate the share of failed calls, from 0 to 1, above which the canary is rolled back
 * @param minCalls the number of calls that the canary must take before it can be rolled back
 */
public record CanarySettings(
        @DefaultValue("5") @Positive @Max(100) double percent,
        @DefaultValue("0.01") @PositiveOrZero @Max(1) double maxErrorRate,
        @DefaultValue("100") @Positive int minCalls) {}
