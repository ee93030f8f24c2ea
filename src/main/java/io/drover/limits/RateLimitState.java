package io.drover.limits;

import io.drover.common.RateLimits;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.ratelimiter.internal.AtomicRateLimiter;
import java.time.Clock;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Counts one owner's requests per minute, tokens per minute and concurrent calls in this process. A call takes capacity
 * from all three limits or from none.
 */
public final class RateLimitState {
    /** What is left of each limit. A limit that is not set is null. */
    public record Remaining(
            @Nullable Integer requests,
            @Nullable Long tokens,
            @Nullable Integer concurrent) {}

    private static final Duration MINUTE = Duration.ofMinutes(1);

    private final Clock clock;
    private RateLimits limits = RateLimits.NONE;
    private @Nullable AtomicRateLimiter requestLimiter;
    private @Nullable TokenBucket tokenBucket;
    private int inFlight;

    public RateLimitState(Clock clock) {
        this.clock = clock;
    }

    /**
     * Switches to new limits. The count of calls in flight carries over, and so does the state of each unchanged limit.
     */
    public synchronized RateLimitState applyLimits(RateLimits next) {
        if (!Objects.equals(next.rpm(), limits.rpm())) {
            requestLimiter = next.rpm() == null
                    ? null
                    : new AtomicRateLimiter(
                            "rpm",
                            RateLimiterConfig.custom()
                                    .limitForPeriod(next.rpm())
                                    .limitRefreshPeriod(MINUTE)
                                    .timeoutDuration(Duration.ZERO)
                                    .build());
        }
        if (!Objects.equals(next.tpm(), limits.tpm())) {
            tokenBucket = next.tpm() == null
                    ? null
                    : new TokenBucket(
                            next.tpm().doubleValue(),
                            next.tpm().doubleValue() / MINUTE.toMillis(),
                            next.tpm().doubleValue(),
                            clock.millis());
        }
        limits = next;
        return this;
    }

    public synchronized LimitDecision tryAcquire(long inputTokens) {
        LimitDecision.Refusal refusal = checkAllLimits(inputTokens);
        return refusal == null ? acquire(inputTokens) : refusal;
    }

    public synchronized Remaining remaining() {
        return new Remaining(
                requestLimiter == null
                        ? null
                        : Math.max(0, requestLimiter.getMetrics().getAvailablePermissions()),
                tokenBucket == null ? null : tokenBucket.remaining(clock.millis()),
                limits.maxConcurrent() == null ? null : Math.max(0, limits.maxConcurrent() - inFlight));
    }

    synchronized LimitDecision.@Nullable Refusal checkAllLimits(long inputTokens) {
        LimitDecision.Refusal tokenRefusal = checkTokenLimit(inputTokens);
        if (tokenRefusal != null) {
            return tokenRefusal;
        }
        long requestWaitNanos =
                requestLimiter == null ? 0 : requestLimiter.getDetailedMetrics().getNanosToWait();
        if (requestWaitNanos > 0) {
            return LimitDecision.Refusal.ofRequests(limits, Duration.ofNanos(requestWaitNanos));
        }
        boolean full = limits.maxConcurrent() != null && inFlight >= limits.maxConcurrent();
        return full ? LimitDecision.Refusal.ofConcurrency(limits) : null;
    }

    synchronized LimitDecision.@Nullable Refusal checkTokenLimit(long inputTokens) {
        long waitMillis = tokenBucket == null ? 0 : tokenBucket.millisUntilAvailable(inputTokens, clock.millis());
        return waitMillis > 0 ? LimitDecision.Refusal.ofTokens(limits, Duration.ofMillis(waitMillis)) : null;
    }

    synchronized LimitDecision.Lease acquireTokensOnly(long inputTokens) {
        TokenBucket chargedBucket = tokenBucket;
        debit(chargedBucket, inputTokens);
        return new LimitDecision.Lease(usedTokens -> debit(chargedBucket, usedTokens - inputTokens));
    }

    /**
     * Takes capacity without checking. Resilience4j cannot refund a permit, so {@link #checkAllLimits} must have passed
     * first.
     */
    synchronized LimitDecision.Lease acquire(long inputTokens) {
        TokenBucket chargedBucket = tokenBucket;
        debit(chargedBucket, inputTokens);
        if (requestLimiter != null) {
            requestLimiter.reservePermission();
        }
        inFlight++;
        return new LimitDecision.Lease(usedTokens -> release(chargedBucket, usedTokens - inputTokens));
    }

    private synchronized void release(@Nullable TokenBucket chargedBucket, long extraTokens) {
        inFlight--;
        debit(chargedBucket, extraTokens);
    }

    private synchronized void debit(@Nullable TokenBucket bucket, long amount) {
        if (bucket != null) {
            bucket.take(amount, clock.millis());
        }
    }
}
