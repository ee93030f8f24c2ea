package io.drover.gateway;

import static java.util.Objects.requireNonNullElse;

import io.drover.conversation.CallFailure;
import io.drover.conversation.Failure;
import io.drover.gateway.call.Attempt;
import io.drover.limits.Claim;
import io.drover.limits.Grant;
import io.drover.limits.Limiter;
import io.drover.resilience.Fleet;
import io.drover.resilience.Quota;
import io.drover.resilience.QuotaHeaders;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Takes room in the provider key's quota, and learns from the reply how much is left. It never waits; Failover does. */
@Component
final class RateLimit implements AttemptFilter {
    /** Nobody tells this replica when another's call ends. */
    private static final Duration LOOK_AGAIN = Duration.ofMillis(250);

    private final Fleet fleet;
    private final Limiter limiter;
    private final Clock clock;

    RateLimit(Fleet fleet, Limiter limiter, Clock clock) {
        this.limiter = limiter;
        this.fleet = fleet;
        this.clock = clock;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, GatewayFilterChain chain) {
        Quota quota = fleet.quota(attempt.target(), attempt.call().endpoint().operation());
        if (!attempt.hasQuota()) {
            Grant grant = quota.line().take(attempt.call().outline().inputTokens());
            if (grant instanceof Grant.Refusal refusal) {
                throw Failure.NO_QUOTA.because("It has no room under " + refusal.limit() + ".", refusal.retryAfter());
            }
            attempt.holdQuota((Grant.Lease) grant);
        }
        Quota.Mark mark = quota.mark();
        attempt.onReplyHead(head -> quota.report(new QuotaHeaders(head::get, clock.instant()), mark));
        // This runs before the lease is released, or the next in line would be sent into the same 429.
        attempt.onEnd(() -> {
            CallFailure failure = attempt.failure();
            if (failure == null) {
                quota.accepted();
            } else if (failure.kind() == Failure.RATE_LIMITED) {
                quota.pause(failure.retryAfter());
            }
        });
        List<Claim> shared = attempt.call().isFree() ? List.of() : fleet.sharedQuota(attempt.target());
        return shared.isEmpty()
                ? chain.filter(attempt)
                : takeShared(attempt, shared, quota).then(AttemptFilter.goOn(attempt, chain));
    }

    private Mono<Void> takeShared(Attempt attempt, List<Claim> claims, Quota quota) {
        long tokens = attempt.call().outline().inputTokens();
        Mono<Grant.Lease> lease = limiter.take(claims, tokens).map(grant -> {
            if (grant instanceof Grant.Refusal refusal) {
                Duration wait = requireNonNullElse(refusal.retryAfter(), LOOK_AGAIN);
                quota.holdBack(tokens, wait);
                throw Failure.NO_QUOTA.because(refusal.limit() + ", over all replicas.", wait);
            }
            return (Grant.Lease) grant;
        });
        return attempt.call().acquire(lease, attempt::holdQuota);
    }
}
