package io.drover.mcp.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.Digests;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import io.drover.store.Redis;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import tools.jackson.databind.node.ObjectNode;

/**
 * Takes a message to the request that waits for it, which another replica may hold. A waiting request marks its address
 * in Redis and polls it, so nothing is ever stored for an address at which nobody waits.
 */
@Component
final class Mailbox {

    /** A person may be the one who answers. */
    static final Duration MAX_WAIT_FOR_INPUT = Duration.ofMinutes(10);

    private static final Duration POLL_INTERVAL = Duration.ofMillis(300);
    private static final Duration TTL = Duration.ofSeconds(5);
    private static final String WAITING = "waiting";

    private final Map<String, List<Sinks.One<ObjectNode>>> waiting = new ConcurrentHashMap<>();
    private final Redis redis;

    Mailbox(Redis redis) {
        this.redis = redis;
    }

    /** Returns an address that no other key can send to. */
    static String addressOf(McpRequest request, Object... parts) {
        return "mcp-mail:" + Digests.sha256Hex(request.keyId() + "\n" + Arrays.toString(parts));
    }

    Mono<ObjectNode> receive(String address) {
        Mono<ObjectNode> local = Mono.using(() -> open(address), Sinks.One::asMono, sink -> close(address, sink));
        return redis.isConfigured() ? Mono.firstWithSignal(local, poll(address)) : local;
    }

    /** Returns whether a request was waiting. If several are, the message is ambiguous, and none of them gets it. */
    Mono<Boolean> deliver(String address, ObjectNode message) {
        return Mono.defer(() -> {
            List<Sinks.One<ObjectNode>> local = waiting.get(address);
            if (local != null) {
                return Mono.just(
                        local.size() == 1 && local.get(0).tryEmitValue(message).isSuccess());
            }
            return redis.read(List.of(address))
                    .filter(List.of(WAITING)::equals)
                    .flatMap(marked -> redis.getAndSet(address, new String(Json.toBytes(message), UTF_8), TTL))
                    .hasElement();
        });
    }

    private Mono<ObjectNode> poll(String address) {
        return Mono.defer(() -> redis.getAndSet(address, WAITING, TTL))
                .filter(value -> value.startsWith("{"))
                .repeatWhen(polls -> polls.delayElements(POLL_INTERVAL))
                .next()
                .map(value -> JsonTrees.parseReply(value.getBytes(UTF_8)))
                .doFinally(signal -> redis.getAndSet(address, "", TTL).subscribe());
    }

    private Sinks.One<ObjectNode> open(String address) {
        Sinks.One<ObjectNode> sink = Sinks.one();
        waiting.merge(
                address,
                List.of(sink),
                (earlier, added) ->
                        Stream.concat(earlier.stream(), added.stream()).toList());
        return sink;
    }

    private void close(String address, Sinks.One<ObjectNode> sink) {
        waiting.computeIfPresent(
                address,
                (unused, sinks) -> sinks.size() == 1
                        ? null
                        : sinks.stream().filter(other -> !other.equals(sink)).toList());
    }
}
