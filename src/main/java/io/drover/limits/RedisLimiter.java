package io.drover.limits;

import io.drover.store.Redis;
import io.drover.store.RedisScript;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;

/**
 * Enforces the rate and concurrency limits of many owners, with counters in Redis that all replicas share. A slot is
 * the capacity for one concurrent call.
 */
final class RedisLimiter {
    private static final RedisScript ACQUIRE_SCRIPT = RedisScript.load("acquire-limits");
    private static final RedisScript RELEASE_SCRIPT = RedisScript.load("release-limits");
    private static final String SLOTS_PREFIX = "slots:";

    private final Redis redis;

    RedisLimiter(Redis redis) {
        this.redis = redis;
    }

    /** Takes capacity under all of the limits, or under none. The result is empty if Redis does not answer. */
    Mono<LimitDecision> tryAcquire(List<LimitSpec> specs, long inputTokens) {
        List<String> keys = keysOf(specs);
        List<String> arguments = scriptArguments(inputTokens, specs);
        specs.forEach(spec -> arguments.add(spec.allowsOverdraft() ? "0" : Long.toString(inputTokens)));
        Mono<Redis.ScriptResult> taken = slotKeysOf(specs).isEmpty()
                ? redis.run(ACQUIRE_SCRIPT, keys, arguments)
                : redis.acquire(ACQUIRE_SCRIPT, keys, () -> arguments);
        return taken.map(answer -> answer.values().isEmpty()
                ? leaseOf(specs, keys, inputTokens, answer.replica())
                : refusalOf(specs, answer.values()));
    }

    /**
     * Takes capacity from {@code localLimiter} while Redis does not answer. The slots that this replica took through
     * Redis still count, and the slots that it takes now are written to Redis when Redis is back.
     */
    synchronized LimitDecision tryAcquireLocally(LocalLimiter localLimiter, List<LimitSpec> specs, long inputTokens) {
        for (LimitSpec spec : specs) {
            Integer maxConcurrent = spec.limits().maxConcurrent();
            if (maxConcurrent != null && redis.leasedAmount(SLOTS_PREFIX + spec.counterId()) >= maxConcurrent) {
                return spec.attributeToOwner(LimitDecision.Refusal.ofConcurrency(spec.limits()));
            }
        }
        LimitDecision decision = localLimiter.tryAcquire(specs, inputTokens);
        List<String> slotKeys = slotKeysOf(specs);
        if (slotKeys.isEmpty() || !(decision instanceof LimitDecision.Lease localLease)) {
            return decision;
        }
        Redis.Lease redisLease = redis.trackLease(slotKeys, 1, "");
        return new LimitDecision.Lease(usedTokens -> {
            localLease.release(usedTokens);
            redisLease
                    .release(RELEASE_SCRIPT, keysOf(specs), scriptArguments(0, specs))
                    .subscribe();
        });
    }

    private LimitDecision leaseOf(List<LimitSpec> specs, List<String> keys, long taken, String replica) {
        if (specs.stream()
                .allMatch(spec -> spec.limits().tpm() == null && spec.limits().maxConcurrent() == null)) {
            return new LimitDecision.Lease(usedTokens -> {});
        }
        Redis.Lease redisLease = redis.trackLease(slotKeysOf(specs), 1, replica);
        return new LimitDecision.Lease(usedTokens -> redisLease
                .release(RELEASE_SCRIPT, keys, scriptArguments(usedTokens - taken, specs))
                .subscribe());
    }

    private static List<String> keysOf(List<LimitSpec> specs) {
        return specs.stream()
                .flatMap(spec -> Stream.of("requests:", "tokens:", SLOTS_PREFIX).map(kind -> kind + spec.counterId()))
                .toList();
    }

    private static List<String> slotKeysOf(List<LimitSpec> specs) {
        return specs.stream()
                .filter(spec -> spec.limits().maxConcurrent() != null)
                .map(spec -> SLOTS_PREFIX + spec.counterId())
                .toList();
    }

    private static LimitDecision refusalOf(List<LimitSpec> specs, List<String> answer) {
        LimitSpec spec = specs.get(Integer.parseInt(answer.get(0)));
        Duration wait = Duration.ofMillis(Math.max(1, Long.parseLong(answer.get(2))));
        return spec.attributeToOwner(
                switch (answer.get(1)) {
                    case "rpm" -> LimitDecision.Refusal.ofRequests(spec.limits(), wait);
                    case "tpm" -> LimitDecision.Refusal.ofTokens(spec.limits(), wait);
                    default -> LimitDecision.Refusal.ofConcurrency(spec.limits());
                });
    }

    private static List<String> scriptArguments(long tokens, List<LimitSpec> specs) {
        List<String> arguments = new ArrayList<>(List.of(Long.toString(tokens)));
        for (LimitSpec spec : specs) {
            arguments.add(
                    spec.allowsOverdraft()
                            ? "0"
                            : Objects.toString(spec.limits().rpm(), "0"));
            arguments.add(Objects.toString(spec.limits().tpm(), "0"));
            arguments.add(Objects.toString(spec.limits().maxConcurrent(), "0"));
        }
        return arguments;
    }
}
