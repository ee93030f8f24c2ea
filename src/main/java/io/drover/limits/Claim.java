package io.drover.limits;

import io.drover.conversation.RateLimits;

/**
 * One holder's limits.
 *
 * @param holder names its counters
 * @param owner who it is, in words
 * @param overdraws whether it is for tokens alone, which are given as long as the holder is not in debt already
 */
public record Claim(String holder, String owner, RateLimits limits, boolean overdraws) {

    public Claim(String holder, String owner, RateLimits limits) {
        this(holder, owner, limits, false);
    }

    Grant.Refusal refused(Grant.Refusal by) {
        return new Grant.Refusal(owner + " has reached its limit of " + by.limit(), by.retryAfter());
    }
}
