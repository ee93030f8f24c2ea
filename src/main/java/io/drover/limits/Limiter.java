package io.drover.limits;

import io.drover.store.Redis;
import java.time.Clock;
import java.util.List;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Enforces rate and concurrency limits. It counts in Redis while Redis is configured and up, and otherwise in this
 * process.
 */
@Component
public final class Limiter {
    private static final Mono<LimitDecision> UNLIMITED = Mono.just(new LimitDecision.Lease(used -> {}));

    private final Redis redis;
    private final LocalLimiter localLimiter;
    private final RedisLimiter redisLimiter;

    public Limiter(Redis redis, @Qualifier(MonotonicClock.NAME) Clock clock) {
        this.redis = redis;
        this.localLimiter = new LocalLimiter(clock);
        this.redisLimiter = new RedisLimiter(redis);
    }

    /**
     * Takes capacity under all of the limits, or under none. The result may arrive on another thread. It must not be
     * cancelled, because a lease that was granted would never be released.
     */
    public Mono<LimitDecision> tryAcquire(List<LimitSpec> specs, long inputTokens) {
        if (specs.isEmpty()) {
            return UNLIMITED;
        }
        if (!redis.isConfigured()) {
            return Mono.just(localLimiter.tryAcquire(specs, inputTokens));
        }
        return redisLimiter
                .tryAcquire(specs, inputTokens)
                .switchIfEmpty(
                        Mono.fromSupplier(() -> redisLimiter.tryAcquireLocally(localLimiter, specs, inputTokens)));
    }
}
