package io.drover.store;

import io.drover.common.Ids;
import io.drover.store.Redis.ScriptResult;
import io.lettuce.core.RedisException;
import io.lettuce.core.api.StatefulRedisConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Keeps this replica connected to Redis and registered there.
 *
 * <p>Leases are held under the replica's name, which a heartbeat keeps alive. After a failure, or after Redis has lost its
 * data, the replica joins again under a new name and writes all the leases that it holds. Whatever was left under the old
 * name then stops counting.
 */
final class RedisReplicaRegistrar {
    static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(1);

    /** A script returns this if Redis has no live replica of the session's name. */
    static final List<String> UNKNOWN_REPLICA = List.of("unknown");

    private static final String REPLICA_TTL_MILLIS = "15000";
    private static final int MAX_FORMER_NAMES = 16;

    /** The heartbeat writes one key of each kind, to learn whether an ACL denies any of them. */
    private static final List<String> PROBE_KEYS = Stream.of(
                    "reserved", "spent", "slots", "requests", "tokens", "alert", "thought")
            .map(kind -> kind + ":probe")
            .toList();

    private static final RedisScript HEARTBEAT_SCRIPT = RedisScript.load("heartbeat");
    private static final RedisScript JOIN_SCRIPT = RedisScript.load("join");

    private final @Nullable RedisConnectionSettings settings;
    private final RedisLeaseTotals leaseTotals;
    private final RedisOutageTracker outageTracker = new RedisOutageTracker();
    private final AtomicReference<@Nullable RedisSession> session = new AtomicReference<>();
    private final AtomicLong joinCount = new AtomicLong();

    /**
     * The names that a join removes from Redis. More than the last name is needed, because a join that seemed to fail may
     * still have been carried out. The lock of {@link #leaseTotals} guards this list.
     */
    private final List<String> formerNames = new ArrayList<>();

    /** @param settings null if no Redis is configured, in which case there is never a session */
    RedisReplicaRegistrar(@Nullable RedisConnectionSettings settings, RedisLeaseTotals leaseTotals) {
        this.settings = settings;
        this.leaseTotals = leaseTotals;
    }

    boolean isConfigured() {
        return settings != null;
    }

    /** Returns the session in use, or null while Redis is down. */
    @Nullable
    RedisSession current() {
        return session.get();
    }

    String failureReason() {
        return outageTracker.reason();
    }

    long joinCount() {
        return joinCount.get();
    }

    /** Sends the script now. If the script fails, the connection is closed and the result is empty. */
    Mono<ScriptResult> run(RedisSession target, RedisScript script, List<String> keys, List<String> arguments) {
        CompletableFuture<@Nullable ScriptResult> result = target.eval(script, keys, arguments)
                .handle((values, error) ->
                        error == null ? new ScriptResult(target.replica(), values) : disconnect(target, script, error));
        return Mono.fromFuture(result, true);
    }

    /** Keeps the replica alive in Redis, and connects or joins again if that is needed. This method blocks. */
    synchronized void heartbeat() {
        if (settings == null) {
            return;
        }
        RedisSession current = session.get();
        if (current == null) {
            reconnect(settings);
            return;
        }
        ScriptResult result = sendHeartbeat(current, REPLICA_TTL_MILLIS);
        if (result != null && result.values().equals(UNKNOWN_REPLICA)) {
            join(current, current.connection()).block();
        }
    }

    /**
     * Joins under a new name, and writes all of this replica's leases. Many calls can notice the same loss, so this method
     * does nothing if {@code replaced} is no longer the session in use.
     */
    Mono<ScriptResult> join(@Nullable RedisSession replaced, StatefulRedisConnection<String, String> connection) {
        synchronized (leaseTotals) {
            RedisSession next = new RedisSession(connection, Ids.next(""), System.nanoTime());
            if (!session.compareAndSet(replaced, next)) {
                return Mono.empty();
            }
            joinCount.incrementAndGet();
            List<String> keys = leaseTotals.keys();
            List<String> arguments = new ArrayList<>(List.of(REPLICA_TTL_MILLIS, String.join(" ", formerNames)));
            keys.forEach(key -> arguments.add(Long.toString(leaseTotals.amountOf(key))));
            formerNames.add(next.replica());
            if (formerNames.size() > MAX_FORMER_NAMES) {
                formerNames.remove(0);
            }
            return run(next, JOIN_SCRIPT, keys, arguments);
        }
    }

    synchronized void close() {
        RedisSession last = session.getAndSet(null);
        if (last != null) {
            // A lifetime of zero ends the replica's leases. The reply also shows that earlier releases have arrived.
            sendHeartbeat(last, "0");
        }
        if (settings != null) {
            settings.client().shutdown();
        }
    }

    private @Nullable ScriptResult sendHeartbeat(RedisSession target, String ttlMillis) {
        return run(target, HEARTBEAT_SCRIPT, PROBE_KEYS, List.of(ttlMillis)).block();
    }

    private void reconnect(RedisConnectionSettings server) {
        if (!outageTracker.mayRetry()) {
            return;
        }
        try {
            StatefulRedisConnection<String, String> connection = server.connect();
            // A heartbeat without a name comes first, so that a Redis which refuses scripts never counts as up.
            if (sendHeartbeat(new RedisSession(connection, "", 0), REPLICA_TTL_MILLIS) != null
                    && join(null, connection).block() != null) {
                outageTracker.onRecovery();
            }
        } catch (RedisException e) {
            outageTracker.onProbeFailure(e);
        }
    }

    /** Gives up the connection on which a script has failed. It always returns null, which stands for no result. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private @Nullable ScriptResult disconnect(RedisSession failed, RedisScript script, Throwable error) {
        RedisSession current = session.get();
        boolean wasInUse = current != null
                && current.connection().equals(failed.connection())
                && session.compareAndSet(current, null);
        if (wasInUse && !script.equals(HEARTBEAT_SCRIPT)) {
            outageTracker.onScriptFailure(error);
        } else if (wasInUse || failed.replica().isEmpty()) {
            outageTracker.onProbeFailure(error);
        }
        if (failed.connection().isOpen() || wasInUse) {
            failed.connection().closeAsync();
        }
        return null;
    }
}
