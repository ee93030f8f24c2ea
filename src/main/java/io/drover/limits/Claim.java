package io.drover.limits;

import io.drover.conversation.RateLimits;

/**
 * One holder's limits.
 *
 * @param holder names its counters
 * @param owner who it is, in words
 */
public record Claim(String holder, String owner, RateLimits limits) {
    Grant.Refusal refused(Grant.Refusal by) {
        return new Grant.Refusal(owner + " has reached its limit of " + by.limit(), by.retryAfter());
    }
}
