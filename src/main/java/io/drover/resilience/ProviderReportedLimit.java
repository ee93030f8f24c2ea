package io.drover.resilience;

import io.drover.limits.TokenBucket;
import org.jspecify.annotations.Nullable;

/**
 * Tracks one limit as the provider last reported it, less what has been sent since. This class is
 * not thread-safe; {@link ProviderQuota} synchronizes access to it.
 */
final class ProviderReportedLimit {
    private static final double MINUTE_MILLIS = 60_000;

    /**
     * The amount sent is an estimate that only a later reply can correct, so it must not stop all
     * calls for long.
     */
    private static final long MAX_DEBT_MILLIS = 2000;

    private @Nullable TokenBucket bucket;
    private long sent;
    private long sentAtLastReport;
    private long exhaustedUntil;

    /** Returns the running total of what was sent, which tells older reports from newer ones. */
    long sentTotal() {
        return sent;
    }

    long waitMillisFor(long amount, long now) {
        return bucket == null ? 0 : bucket.millisUntilAvailable(amount, now);
    }

    void take(long amount, long now) {
        sent += amount;
        if (bucket != null) {
            bucket.take(amount, now);
            bucket.capDebt(MAX_DEBT_MILLIS);
        }
    }

    void report(ProviderRateLimitParser.@Nullable Window window, long sentAtRequest, long now) {
        if (window == null || sentAtRequest < sentAtLastReport) {
            return;
        }
        sentAtLastReport = sentAtRequest;
        long reset = window.reset().toMillis();
        exhaustedUntil = window.remaining() == 0 ? now + reset : 0;
        if (window.limit() == 0) {
            bucket = null;
            return;
        }
        // Limits are assumed to be per minute, unless the reset time shows that the limit refills more slowly.
        double perMilli = window.limit() / MINUTE_MILLIS;
        if (reset > 0 && window.limit() > window.remaining()) {
            perMilli = Math.min(perMilli, (double) (window.limit() - window.remaining()) / reset);
        }
        bucket = new TokenBucket(
                (double) window.limit(), perMilli, (double) (window.remaining() - (sent - sentAtRequest)), now);
        bucket.capDebt(MAX_DEBT_MILLIS);
    }

    /**
     * Returns whether {@code amount} does not fit, or the provider reported the limit as exhausted
     * and it has not reset yet.
     */
    boolean isShortOf(long amount, long now) {
        return now < exhaustedUntil || (amount > 0 && waitMillisFor(amount, now) > 0);
    }

    void forget() {
        bucket = null;
        exhaustedUntil = 0;
    }

    @Nullable
    Long left(long now) {
        return bucket == null ? null : bucket.remaining(now);
    }
}
