package io.drover.gateway;

import io.drover.conversation.CallFailure;
import io.drover.conversation.Failure;
import io.drover.gateway.call.Attempt;
import io.drover.limits.Grant;
import io.drover.resilience.Fleet;
import io.drover.resilience.Quota;
import io.drover.resilience.QuotaHeaders;
import java.time.Clock;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Takes room in the provider key's quota, and learns from the reply how much is left. It never waits; Failover does. */
@Component
final class RateLimit implements AttemptFilter {
    private final Fleet fleet;
    private final Clock clock;

    RateLimit(Fleet fleet, Clock clock) {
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
        return chain.filter(attempt);
    }
}
