package io.drover.limits;

import io.drover.common.RateLimits;

/**
 * One holder's limits.
 *
 * @param counterId names its counters
 * @param ownerDescription who it is, in words
 * @param allowsOverdraft whether it is for tokens alone, which are given as long as the holder is not in debt already
 */
public record LimitSpec(String counterId, String ownerDescription, RateLimits limits, boolean allowsOverdraft) {

    public LimitSpec(String counterId, String ownerDescription, RateLimits limits) {
        this(counterId, ownerDescription, limits, false);
    }

    LimitDecision.Refusal attributeToOwner(LimitDecision.Refusal refusal) {
        return new LimitDecision.Refusal(
                ownerDescription + " has reached its limit of " + refusal.limit(), refusal.retryAfter());
    }
}
