package io.drover.limits;

import io.drover.common.RateLimits;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.ratelimiter.internal.AtomicRateLimiter;
import java.time.Clock;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One holder's requests, tokens and calls at once. They are taken together or not at all. */
public final class LimitState {
    /** What is left of each limit that is set. */
    public record Left(
            @Nullable Integer requests,
            @Nullable Long tokens,
            @Nullable Integer concurrent) {}

    private static final Duration MINUTE = Duration.ofMinutes(1);

    private final Clock clock;
    private RateLimits limits = RateLimits.NONE;
    private @Nullable AtomicRateLimiter requests;
    private @Nullable TokenBucket tokens;
    private int inFlight;

    public LimitState(Clock clock) {
        this.clock = clock;
    }

    /** Calls in flight, and each limit that stays the same, carry over. */
    public synchronized LimitState limitTo(RateLimits next) {
        if (!Objects.equals(next.rpm(), limits.rpm())) {
            requests = next.rpm() == null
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
            tokens = next.tpm() == null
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

    public synchronized LimitDecision take(long inputTokens) {
        LimitDecision.Refusal refusal = refusalOf(inputTokens);
        return refusal == null ? lease(inputTokens) : refusal;
    }

    public synchronized Left left() {
        return new Left(
                requests == null ? null : Math.max(0, requests.getMetrics().getAvailablePermissions()),
                tokens == null ? null : tokens.left(clock.millis()),
                limits.maxConcurrent() == null ? null : Math.max(0, limits.maxConcurrent() - inFlight));
    }

    synchronized LimitDecision.@Nullable Refusal refusalOf(long inputTokens) {
        LimitDecision.Refusal forTokens = refusalOfTokens(inputTokens);
        if (forTokens != null) {
            return forTokens;
        }
        long requestWait = requests == null ? 0 : requests.getDetailedMetrics().getNanosToWait();
        if (requestWait > 0) {
            return LimitDecision.Refusal.ofRequests(limits, Duration.ofNanos(requestWait));
        }
        boolean full = limits.maxConcurrent() != null && inFlight >= limits.maxConcurrent();
        return full ? LimitDecision.Refusal.ofSlots(limits) : null;
    }

    synchronized LimitDecision.@Nullable Refusal refusalOfTokens(long inputTokens) {
        long wait = tokens == null ? 0 : tokens.waitFor(inputTokens, clock.millis());
        return wait > 0 ? LimitDecision.Refusal.ofTokens(limits, Duration.ofMillis(wait)) : null;
    }

    synchronized LimitDecision.Lease leaseOfTokens(long inputTokens) {
        TokenBucket charged = tokens;
        debit(charged, inputTokens);
        return new LimitDecision.Lease(used -> debit(charged, used - inputTokens));
    }

    /** Resilience4j gives no refund, so its permit is taken only once all else is known to fit. */
    synchronized LimitDecision.Lease lease(long inputTokens) {
        TokenBucket charged = tokens;
        debit(charged, inputTokens);
        if (requests != null) {
            requests.reservePermission();
        }
        inFlight++;
        return new LimitDecision.Lease(used -> settle(charged, used - inputTokens));
    }

    private synchronized void settle(@Nullable TokenBucket charged, long moreTokens) {
        inFlight--;
        debit(charged, moreTokens);
    }

    private synchronized void debit(@Nullable TokenBucket bucket, long amount) {
        if (bucket != null) {
            bucket.take(amount, clock.millis());
        }
    }
}
