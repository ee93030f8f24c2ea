package io.drover.limits;

import io.drover.common.RateLimits;

/**
 * One holder's limits.
 *
 * @param holder names its counters
 * @param owner who it is, in words
 * @param overdraws whether it is for tokens alone, which are given as long as the holder is not in debt already
 */
public record LimitSpec(String holder, String owner, RateLimits limits, boolean overdraws) {

    public LimitSpec(String holder, String owner, RateLimits limits) {
        this(holder, owner, limits, false);
    }

    LimitDecision.Refusal refused(LimitDecision.Refusal by) {
        return new LimitDecision.Refusal(owner + " has reached its limit of " + by.limit(), by.retryAfter());
    }
}
