package io.drover.gateway.filter.attempt;

import static java.util.Objects.requireNonNullElse;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptFilter;
import io.drover.limits.LimitDecision;
import io.drover.limits.LimitSpec;
import io.drover.limits.Limiter;
import io.drover.resilience.DeploymentRegistry;
import io.drover.resilience.ProviderQuota;
import io.drover.resilience.ProviderRateLimitParser;
import io.drover.store.Redis;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Acquires quota of the provider key for the attempt, and learns from the reply how much is left. This filter never
 * waits for quota. It refuses the attempt, and the failover filter queues the call. With Redis, it also sends the steps that
 * earlier filters have put off.
 */
@Component
public final class ProviderQuotaFilter implements AttemptFilter {
    /** A refused call polls at this interval, because this replica is not notified when a call ends on another. */
    private static final Duration SHARED_QUOTA_RETRY_DELAY = Duration.ofMillis(250);

    private final DeploymentRegistry deployments;
    private final Limiter limiter;
    private final Redis redis;
    private final Clock clock;

    ProviderQuotaFilter(DeploymentRegistry deployments, Limiter limiter, Redis redis, Clock clock) {
        this.redis = redis;
        this.limiter = limiter;
        this.deployments = deployments;
        this.clock = clock;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, Mono<Void> next) {
        ProviderQuota quota =
                deployments.quota(attempt.target(), attempt.call().endpoint().operation());
        if (!redis.isConfigured()) {
            acquireLocalQuota(attempt, quota);
            return next;
        }
        List<LimitSpec> sharedLimits = attempt.call().endpoint().operation() == Operation.COUNT_TOKENS
                ? List.of()
                : deployments.sharedQuotaSpecs(attempt.target());
        long tokens = attempt.call().summary().inputTokens();
        // The shared quota is asked for with the steps before it, unless this replica's own is likely to refuse. That
        // one is taken only after those steps, because it cannot give a request back.
        boolean asksEarly = !sharedLimits.isEmpty()
                && redis.isUp()
                && (attempt.hasQuota() || quota.view().hasRoom());
        Mono<LimitDecision> shared =
                limiter.tryAcquire(sharedLimits, tokens, asksEarly ? attempt.admission(redis) : null);
        Mono<Void> local = AttemptFilter.unlessEnded(
                        attempt, Mono.fromRunnable(() -> acquireLocalQuota(attempt, quota)))
                .doOnError(refusal -> {
                    if (asksEarly) {
                        shared.ofType(LimitDecision.Lease.class).subscribe(LimitDecision.Lease::giveBack);
                    }
                });
        return attempt.awaitDeferred()
                .then(local)
                .then(holdSharedQuota(attempt, shared, quota))
                .then(AttemptFilter.unlessEnded(attempt, next));
    }

    private void acquireLocalQuota(Attempt attempt, ProviderQuota quota) {
        if (!attempt.hasQuota()) {
            LimitDecision decision =
                    quota.queue().tryAcquire(attempt.call().summary().inputTokens());
            if (decision instanceof LimitDecision.Refusal refusal) {
                throw FailureKind.NO_QUOTA.because(
                        "It has no room under " + refusal.limit() + ".", refusal.retryAfter());
            }
            attempt.holdQuota((LimitDecision.Lease) decision);
        }
        ProviderQuota.SentTotals totalsAtSend = quota.sentTotals();
        attempt.progress()
                .onHeaders(headers -> quota.onRateLimitHeaders(
                        new ProviderRateLimitParser(headers::get, clock.instant()), totalsAtSend));
        // This runs before the lease is released. Otherwise the next call in the queue would get the same 429.
        attempt.onEnd(outcome -> {
            CallFailure failure = outcome.failure();
            if (failure == null) {
                quota.onAccepted();
            } else if (failure.kind() == FailureKind.RATE_LIMITED) {
                quota.pause(failure.retryAfter());
            }
        });
    }

    private static Mono<Void> holdSharedQuota(Attempt attempt, Mono<LimitDecision> shared, ProviderQuota quota) {
        long tokens = attempt.call().summary().inputTokens();
        Mono<LimitDecision.Lease> lease = shared.map(decision -> {
            if (decision instanceof LimitDecision.Refusal refusal) {
                Duration wait = requireNonNullElse(refusal.retryAfter(), SHARED_QUOTA_RETRY_DELAY);
                quota.onSharedQuotaRefused(tokens, wait);
                throw FailureKind.NO_QUOTA.because(refusal.limit() + ", over all replicas.", wait);
            }
            return (LimitDecision.Lease) decision;
        });
        return attempt.call().scope().acquire(lease, attempt::holdQuota);
    }
}
