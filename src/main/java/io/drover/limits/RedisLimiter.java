package io.drover.limits;

import io.drover.store.Redis;
import io.drover.store.RedisScript;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;

/** The allowances of many holders, in Redis. */
final class RedisLimiter {
    private static final RedisScript TAKE = RedisScript.named("take");
    private static final RedisScript GIVE_BACK = RedisScript.named("give-back");
    private static final String SLOTS = "slots:";

    private final Redis redis;

    RedisLimiter(Redis redis) {
        this.redis = redis;
    }

    /** Empty if Redis does not answer. */
    Mono<LimitDecision> take(List<LimitSpec> claims, long inputTokens) {
        List<String> keys = keysOf(claims);
        List<String> arguments = arguments(inputTokens, claims);
        claims.forEach(spec -> arguments.add(spec.overdraws() ? "0" : Long.toString(inputTokens)));
        Mono<Redis.Answer> taken = slotsOf(claims).isEmpty()
                ? redis.run(TAKE, keys, arguments)
                : redis.acquire(TAKE, keys, () -> arguments);
        return taken.map(answer -> answer.values().isEmpty()
                ? leaseOf(claims, keys, inputTokens, answer.replica())
                : refusalOf(claims, answer.values()));
    }

    /**
     * Takes room from {@code local} while Redis does not answer. The slots that this replica took through Redis still
     * count, and those that it takes now are written to Redis when it is back.
     */
    synchronized LimitDecision takeInstead(LocalLimiter local, List<LimitSpec> claims, long inputTokens) {
        for (LimitSpec spec : claims) {
            Integer most = spec.limits().maxConcurrent();
            if (most != null && redis.held(SLOTS + spec.holder()) >= most) {
                return spec.refused(LimitDecision.Refusal.ofSlots(spec.limits()));
            }
        }
        LimitDecision decision = local.take(claims, inputTokens);
        List<String> slots = slotsOf(claims);
        if (slots.isEmpty() || !(decision instanceof LimitDecision.Lease here)) {
            return decision;
        }
        Redis.Lease held = redis.hold(slots, 1, "");
        return new LimitDecision.Lease(used -> {
            here.release(used);
            held.release(GIVE_BACK, keysOf(claims), arguments(0, claims)).subscribe();
        });
    }

    private LimitDecision leaseOf(List<LimitSpec> claims, List<String> keys, long taken, String replica) {
        if (claims.stream()
                .allMatch(spec -> spec.limits().tpm() == null && spec.limits().maxConcurrent() == null)) {
            return new LimitDecision.Lease(used -> {});
        }
        Redis.Lease held = redis.hold(slotsOf(claims), 1, replica);
        return new LimitDecision.Lease(used ->
                held.release(GIVE_BACK, keys, arguments(used - taken, claims)).subscribe());
    }

    private static List<String> keysOf(List<LimitSpec> claims) {
        return claims.stream()
                .flatMap(spec -> Stream.of("requests:", "tokens:", SLOTS).map(kind -> kind + spec.holder()))
                .toList();
    }

    private static List<String> slotsOf(List<LimitSpec> claims) {
        return claims.stream()
                .filter(spec -> spec.limits().maxConcurrent() != null)
                .map(spec -> SLOTS + spec.holder())
                .toList();
    }

    private static LimitDecision refusalOf(List<LimitSpec> claims, List<String> answer) {
        LimitSpec spec = claims.get(Integer.parseInt(answer.get(0)));
        Duration wait = Duration.ofMillis(Math.max(1, Long.parseLong(answer.get(2))));
        return spec.refused(
                switch (answer.get(1)) {
                    case "rpm" -> LimitDecision.Refusal.ofRequests(spec.limits(), wait);
                    case "tpm" -> LimitDecision.Refusal.ofTokens(spec.limits(), wait);
                    default -> LimitDecision.Refusal.ofSlots(spec.limits());
                });
    }

    private static List<String> arguments(long tokens, List<LimitSpec> claims) {
        List<String> arguments = new ArrayList<>(List.of(Long.toString(tokens)));
        for (LimitSpec spec : claims) {
            arguments.add(
                    spec.overdraws() ? "0" : Objects.toString(spec.limits().rpm(), "0"));
            arguments.add(Objects.toString(spec.limits().tpm(), "0"));
            arguments.add(Objects.toString(spec.limits().maxConcurrent(), "0"));
        }
        return arguments;
    }
}
