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

    private final Redis redis;

    SharedLimiter(Redis redis) {
        this.redis = redis;
    }

    /** Empty if Redis does not answer. */
    Mono<Grant> take(List<Claim> claims, long inputTokens) {
        List<String> keys = claims.stream()
                .flatMap(claim -> Stream.of("requests:", "tokens:", "slots:").map(kind -> kind + claim.holder()))
                .toList();
        return redis.run(TAKE, keys, arguments(inputTokens, claims))
                .map(answer -> answer.values().isEmpty()
                        ? leaseOf(claims, keys, inputTokens, answer.replica())
                        : refusalOf(claims, answer.values()));
    }

    private Grant leaseOf(List<Claim> claims, List<String> keys, long taken, String replica) {
        return new Grant.Lease(used -> {
            if (claims.stream()
                    .anyMatch(claim ->
                            claim.limits().tpm() != null || claim.limits().maxConcurrent() != null)) {
                List<String> arguments = arguments(used - taken, claims);
                arguments.add(replica);
                redis.run(GIVE_BACK, keys, arguments).subscribe();
            }
        });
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
            arguments.add(Objects.toString(claim.limits().rpm(), "0"));
            arguments.add(Objects.toString(claim.limits().tpm(), "0"));
            arguments.add(Objects.toString(claim.limits().maxConcurrent(), "0"));
        }
        return arguments;
    }
}
