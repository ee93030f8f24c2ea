package io.drover.resilience;

import io.drover.limits.TokenBucket;
import org.jspecify.annotations.Nullable;

/** One limit as the provider last reported it, less what has been sent since. Its owner guards it. */
final class ReportedLimit {
    private static final double MINUTE_MILLIS = 60_000;

    private @Nullable TokenBucket bucket;
    private long sent;
    private long reportedMark;
    private long spentUntil;

    /** The running total of what was sent, by which a report is placed in time. */
    long mark() {
        return sent;
    }

    long waitFor(long amount, long now) {
        return bucket == null ? 0 : bucket.waitFor(amount, now);
    }

    void take(long amount, long now) {
        sent += amount;
        if (bucket != null) {
            bucket.take(amount, now);
        }
    }

    void report(QuotaHeaders.@Nullable Window window, long mark, long now) {
        if (window == null || mark < reportedMark) {
            return;
        }
        reportedMark = mark;
        long reset = window.reset().toMillis();
        spentUntil = window.remaining() == 0 ? now + reset : 0;
        if (window.limit() == 0) {
            bucket = null;
            return;
        }
        // Limits are stated per minute, but a slower way back to full shows a longer period.
        double perMilli = window.limit() / MINUTE_MILLIS;
        if (reset > 0 && window.limit() > window.remaining()) {
            perMilli = Math.min(perMilli, (double) (window.limit() - window.remaining()) / reset);
        }
        bucket = new TokenBucket((double) window.limit(), perMilli, (double) (window.remaining() - (sent - mark)), now);
    }

    /** Whether the provider said that nothing is left, and its reset has not come. */
    boolean isSpent(long now) {
        return now < spentUntil;
    }

    @Nullable
    Long left(long now) {
        return bucket == null ? null : bucket.left(now);
    }
}
