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
final class SharedLimiter {
    private static final RedisScript TAKE = RedisScript.named("take");
    private static final RedisScript GIVE_BACK = RedisScript.named("give-back");
    private static final String SLOTS = "slots:";

    private final Redis redis;

    SharedLimiter(Redis redis) {
        this.redis = redis;
    }

    /** Empty if Redis does not answer. */
    Mono<Grant> take(List<Claim> claims, long inputTokens) {
        List<String> keys = keysOf(claims);
        List<String> arguments = arguments(inputTokens, claims);
        claims.forEach(claim -> arguments.add(claim.overdraws() ? "0" : Long.toString(inputTokens)));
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
    synchronized Grant takeInstead(LocalLimiter local, List<Claim> claims, long inputTokens) {
        for (Claim claim : claims) {
            Integer most = claim.limits().maxConcurrent();
            if (most != null && redis.held(SLOTS + claim.holder()) >= most) {
                return claim.refused(Grant.Refusal.ofSlots(claim.limits()));
            }
        }
        Grant grant = local.take(claims, inputTokens);
        List<String> slots = slotsOf(claims);
        if (slots.isEmpty() || !(grant instanceof Grant.Lease here)) {
            return grant;
        }
        Redis.Lease held = redis.hold(slots, 1, "");
        return new Grant.Lease(used -> {
            here.release(used);
            held.release(GIVE_BACK, keysOf(claims), arguments(0, claims)).subscribe();
        });
    }

    private Grant leaseOf(List<Claim> claims, List<String> keys, long taken, String replica) {
        if (claims.stream()
                .allMatch(
                        claim -> claim.limits().tpm() == null && claim.limits().maxConcurrent() == null)) {
            return new Grant.Lease(used -> {});
        }
        Redis.Lease held = redis.hold(slotsOf(claims), 1, replica);
        return new Grant.Lease(used ->
                held.release(GIVE_BACK, keys, arguments(used - taken, claims)).subscribe());
    }

    private static List<String> keysOf(List<Claim> claims) {
        return claims.stream()
                .flatMap(claim -> Stream.of("requests:", "tokens:", SLOTS).map(kind -> kind + claim.holder()))
                .toList();
    }

    private static List<String> slotsOf(List<Claim> claims) {
        return claims.stream()
                .filter(claim -> claim.limits().maxConcurrent() != null)
                .map(claim -> SLOTS + claim.holder())
                .toList();
    }

    private static Grant refusalOf(List<Claim> claims, List<String> answer) {
        Claim claim = claims.get(Integer.parseInt(answer.get(0)));
        Duration wait = Duration.ofMillis(Math.max(1, Long.parseLong(answer.get(2))));
        return claim.refused(
                switch (answer.get(1)) {
                    case "rpm" -> Grant.Refusal.ofRequests(claim.limits(), wait);
                    case "tpm" -> Grant.Refusal.ofTokens(claim.limits(), wait);
                    default -> Grant.Refusal.ofSlots(claim.limits());
                });
    }

    private static List<String> arguments(long tokens, List<Claim> claims) {
        List<String> arguments = new ArrayList<>(List.of(Long.toString(tokens)));
        for (Claim claim : claims) {
            arguments.add(
                    claim.overdraws() ? "0" : Objects.toString(claim.limits().rpm(), "0"));
            arguments.add(Objects.toString(claim.limits().tpm(), "0"));
            arguments.add(Objects.toString(claim.limits().maxConcurrent(), "0"));
        }
        return arguments;
    }
}
