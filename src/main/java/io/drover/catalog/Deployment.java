package io.drover.catalog;

import io.drover.conversation.RateLimits;
import org.jspecify.annotations.Nullable;

/**
 * A model at one provider.
 *
 * @param id unique, stable across reloads and safe in a URL path
 * @param upstreamModel the provider's name for the model
 * @param limits what each of the provider's keys may use
 */
public record Deployment(
        String id,
        Provider provider,
        String upstreamModel,
        int weight,
        RateLimits limits,
        Settings.@Nullable Canary canary,
        Resilience.Breaker breaker,
        ModelFacts facts) {}
