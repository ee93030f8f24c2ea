package io.drover.resilience;

import io.drover.limits.TokenBucket;
import org.jspecify.annotations.Nullable;

/** One limit as the provider last reported it, less what has been sent since. Its owner guards it. */
final class ReportedLimit {
    private static final double MINUTE_MILLIS = 60_000;

    /** What was sent is an estimate, which only a later reply can correct. So it must not stop all calls for long. */
    private static final long MAX_DEBT_MILLIS = 2000;

    private @Nullable TokenBucket bucket;
    private long sent;
    private long sentAtLastReport;
    private long exhaustedUntil;

    /** The running total of what was sent, by which a report is placed in time. */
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

    void report(RateLimitHeaders.@Nullable Window window, long sentAtRequest, long now) {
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
        // Limits are stated per minute, but a slower way back to full shows a longer period.
        double perMilli = window.limit() / MINUTE_MILLIS;
        if (reset > 0 && window.limit() > window.remaining()) {
            perMilli = Math.min(perMilli, (double) (window.limit() - window.remaining()) / reset);
        }
        bucket = new TokenBucket(
                (double) window.limit(), perMilli, (double) (window.remaining() - (sent - sentAtRequest)), now);
        bucket.capDebt(MAX_DEBT_MILLIS);
    }

    /** Whether the provider said that nothing is left and its reset has not come, or {@code amount} does not fit. */
    boolean isShortOf(long amount, long now) {
        return now < exhaustedUntil || (amount > 0 && waitMillisFor(amount, now) > 0);
    }

    @Nullable
    Long left(long now) {
        return bucket == null ? null : bucket.remaining(now);
    }
}
