package io.drover.store;

import io.drover.common.Ids;
import io.drover.config.ConfigSnapshot;
import io.drover.config.LiveConfig;
import io.lettuce.core.RedisException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * What replicas share, if {@code redis-url} is set. Whoever uses it has a local way to go on while it is down.
 *
 * <p>Leases are held under this replica's name, which a heartbeat keeps alive. After any failure or loss it joins again
 * under a new name and writes all the leases that it holds, so whatever was left under the old name stops counting.
 */
@Component
public final class Redis implements SchedulingConfigurer, AutoCloseable {
    /** @param replica the name under which the script ran */
    public record ScriptResult(String replica, List<String> values) {}

    /** An amount that this replica holds under some keys, and writes again whenever Redis may have lost it. */
    public final class Lease {
        private final List<String> keys;
        private final long amount;

        private Lease(List<String> keys, long amount) {
            this.keys = keys;
            this.amount = amount;
        }

        /** Ends the lease, and sends the script that gives it back in Redis. To be called once. */
        public Mono<ScriptResult> release(RedisScript script, List<String> scriptKeys, List<String> arguments) {
            synchronized (leasedAmounts) {
                addToLeases(keys, -amount);
                return run(script, scriptKeys, arguments);
            }
        }
    }

    /** @param joinedAtNanos by {@link System#nanoTime} */
    private record Session(StatefulRedisConnection<String, String> connection, String replica, long joinedAtNanos) {
        Duration remainingRestoreTime() {
            return RESTORE_PERIOD.minusNanos(System.nanoTime() - joinedAtNanos);
        }
    }

    private static final String KEY_PREFIX = "drover:1:";
    private static final String REPLICA_TTL_MILLIS = "15000";
    private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(1);
    /** Within this time every other replica has noticed the same loss, and has written what it holds. */
    private static final Duration RESTORE_PERIOD = HEARTBEAT_INTERVAL.multipliedBy(2);
    /** Bounds the time that one call spends on a Redis that is emptied again and again. */
    private static final int MAX_RESTORE_WAITS = 2;

    private static final int MAX_JOIN_ATTEMPTS = 3;
    private static final int MAX_FORMER_NAMES = 16;
    private static final List<String> UNKNOWN_REPLICA = List.of("unknown");
    private static final List<String> PROBE_KEYS = Stream.of(
                    "reserved", "spent", "slots", "requests", "tokens", "alert", "thought")
            .map(kind -> kind + ":probe")
            .toList();
    private static final RedisScript HEARTBEAT_SCRIPT = RedisScript.load("beat");
    private static final RedisScript JOIN_SCRIPT = RedisScript.load("join");
    private static final RedisScript LEASE_SCRIPT = RedisScript.load("lease");
    private static final RedisScript READ_SCRIPT = RedisScript.load("read");
    private static final RedisScript SWAP_SCRIPT = RedisScript.load("swap");

    private final @Nullable RedisConnectionSettings connectionSettings;
    private final RedisOutageTracker outageTracker = new RedisOutageTracker();
    private final AtomicReference<@Nullable Session> session = new AtomicReference<>();
    private final AtomicLong joinCount = new AtomicLong();
    /**
     * The sum of this replica's leases under each key. A change is sent while this is locked, so that Redis gets it either
     * as part of a join or after it, and never both ways.
     */
    private final Map<String, Long> leasedAmounts = new HashMap<>();
    /** A join that failed may still have been carried out, so more than the last name is kept. Guarded by leases. */
    private final List<String> formerNames = new ArrayList<>();

    public Redis(LiveConfig config, SslBundles bundles) {
        ConfigSnapshot snapshot = config.current();
        String url = snapshot.settings().redisUrl();
        connectionSettings = url == null ? null : RedisConnectionSettings.of(url, snapshot, bundles);
        heartbeat();
        if (connectionSettings != null && failureReason().matches("(?s).*(WRONGPASS|NOAUTH).*")) {
            connectionSettings.client().shutdown();
            throw snapshot.file()
                    .error(
                            "drover.redis-url",
                            "has a user or password that Redis refuses, or lacks one. Write it as redis://:password@host:6379.");
        }
    }

    public boolean isConfigured() {
        return connectionSettings != null;
    }

    public boolean isUp() {
        return session.get() != null;
    }

    /** Whether there is one, and it does not answer or refuses the scripts. */
    boolean isDown() {
        return isConfigured() && !isUp();
    }

    /** Whether other replicas may still be writing what Redis has missed or lost. */
    public boolean isRestoring() {
        Session current = session.get();
        return current != null && !current.remainingRestoreTime().isNegative();
    }

    /** Why it is down. */
    String failureReason() {
        return outageTracker.reason();
    }

    /** Grows whenever Redis may have missed or lost something. */
    public long joinCount() {
        return joinCount.get();
    }

    /** Sends the script now, so scripts run in the order of these calls. The result is empty if Redis does not answer. */
    public Mono<ScriptResult> run(RedisScript script, List<String> keys, List<String> arguments) {
        Session current = session.get();
        return current == null ? Mono.empty() : run(current, script, keys, arguments);
    }

    /**
     * Runs a script that decides by the leases of all replicas, once those are known to be there. The script must answer
     * {@code unknown}, and do nothing, if this replica is not alive in Redis. The result is empty if Redis does not answer.
     */
    public Mono<ScriptResult> acquire(RedisScript script, List<String> keys, Supplier<List<String>> arguments) {
        return acquire(script, keys, arguments, MAX_RESTORE_WAITS, MAX_JOIN_ATTEMPTS);
    }

    /** @param grantedTo the name under which Redis granted it; empty if this replica granted it by itself */
    public Lease trackLease(List<String> keys, long amount, String grantedTo) {
        synchronized (leasedAmounts) {
            addToLeases(keys, amount);
            Session current = session.get();
            if (current != null && !current.replica().equals(grantedTo) && !keys.isEmpty()) {
                run(current, LEASE_SCRIPT, keys, List.of(Long.toString(amount))).subscribe();
            }
        }
        return new Lease(keys, amount);
    }

    /** The sum of this replica's own leases under a key. */
    public long leasedAmount(String key) {
        synchronized (leasedAmounts) {
            return leasedAmounts.getOrDefault(key, 0L);
        }
    }

    /** A key that has no value gives an empty text. */
    public Mono<List<String>> read(List<String> keys) {
        return run(READ_SCRIPT, keys, List.of()).map(ScriptResult::values);
    }

    /** Sets a value now, and gives the one before it. */
    public Mono<String> getAndSet(String key, String value, Duration ttl) {
        return run(SWAP_SCRIPT, List.of(key), List.of(value, Long.toString(ttl.toSeconds())))
                .map(result -> result.values().get(0));
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar tasks) {
        if (isConfigured()) {
            tasks.addFixedDelayTask(this::heartbeat, HEARTBEAT_INTERVAL);
        }
    }

    @Override
    public synchronized void close() {
        Session last = session.getAndSet(null);
        if (last != null) {
            // A last beat with no life left, which also waits for the releases that were sent before it.
            run(last, HEARTBEAT_SCRIPT, PROBE_KEYS, List.of("0")).block();
        }
        if (connectionSettings != null) {
            connectionSettings.client().shutdown();
        }
    }

    private Mono<ScriptResult> acquire(
            RedisScript script, List<String> keys, Supplier<List<String>> arguments, int waitsLeft, int joinsLeft) {
        Session current = session.get();
        if (current == null || joinsLeft == 0) {
            return Mono.empty();
        }
        Duration wait = current.remainingRestoreTime();
        if (waitsLeft > 0 && !wait.isNegative()) {
            return Mono.delay(wait).flatMap(over -> acquire(script, keys, arguments, waitsLeft - 1, joinsLeft));
        }
        return run(current, script, keys, arguments.get()).flatMap(result -> {
            if (!result.values().equals(UNKNOWN_REPLICA)) {
                return Mono.just(result);
            }
            join(current, current.connection()).subscribe();
            return acquire(script, keys, arguments, waitsLeft, joinsLeft - 1);
        });
    }

    private void addToLeases(List<String> keys, long amount) {
        for (String key : keys) {
            leasedAmounts.compute(key, (same, before) -> {
                long sum = (before == null ? 0 : before) + amount;
                return sum == 0 ? null : sum;
            });
        }
    }

    private synchronized void heartbeat() {
        if (connectionSettings == null) {
            return;
        }
        Session current = session.get();
        if (current == null) {
            reconnect(connectionSettings);
            return;
        }
        ScriptResult result = heartbeat(current);
        if (result != null && result.values().equals(UNKNOWN_REPLICA)) {
            join(current, current.connection()).block();
        }
    }

    private @Nullable ScriptResult heartbeat(Session target) {
        return run(target, HEARTBEAT_SCRIPT, PROBE_KEYS, List.of(REPLICA_TTL_MILLIS))
                .block();
    }

    private void reconnect(RedisConnectionSettings settings) {
        if (!outageTracker.mayRetry()) {
            return;
        }
        try {
            StatefulRedisConnection<String, String> connection = settings.connect();
            // A beat under no name comes first, so that a Redis which refuses scripts never counts as up.
            if (heartbeat(new Session(connection, "", 0)) != null
                    && join(null, connection).block() != null) {
                outageTracker.onRecovery();
            }
        } catch (RedisException e) {
            outageTracker.onProbeFailure(e);
        }
    }

    /** Does nothing if {@code replaced} is no longer in use, since many calls can notice one loss. */
    private Mono<ScriptResult> join(@Nullable Session replaced, StatefulRedisConnection<String, String> connection) {
        synchronized (leasedAmounts) {
            Session next = new Session(connection, Ids.next(""), System.nanoTime());
            if (!session.compareAndSet(replaced, next)) {
                return Mono.empty();
            }
            joinCount.incrementAndGet();
            List<String> keys = new ArrayList<>(leasedAmounts.keySet());
            List<String> arguments = new ArrayList<>(List.of(REPLICA_TTL_MILLIS, String.join(" ", formerNames)));
            keys.forEach(key -> arguments.add(String.valueOf(leasedAmounts.get(key))));
            formerNames.add(next.replica());
            if (formerNames.size() > MAX_FORMER_NAMES) {
                formerNames.remove(0);
            }
            return run(next, JOIN_SCRIPT, keys, arguments);
        }
    }

    private Mono<ScriptResult> run(Session target, RedisScript script, List<String> keys, List<String> arguments) {
        CompletableFuture<@Nullable ScriptResult> result = target.connection()
                .async()
                .<List<String>>eval(
                        script.text(),
                        ScriptOutputType.MULTI,
                        Stream.concat(Stream.of("replicas"), keys.stream())
                                .map(KEY_PREFIX::concat)
                                .toArray(String[]::new),
                        Stream.concat(Stream.of(target.replica()), arguments.stream())
                                .toArray(String[]::new))
                .toCompletableFuture()
                .handle((values, error) ->
                        error == null ? new ScriptResult(target.replica(), values) : disconnect(target, script, error));
        return Mono.fromFuture(result, true);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private @Nullable ScriptResult disconnect(Session failed, RedisScript script, Throwable error) {
        Session current = session.get();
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
