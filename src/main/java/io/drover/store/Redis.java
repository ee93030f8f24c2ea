package io.drover.store;

import io.drover.config.ConfigSnapshot;
import io.drover.config.LiveConfig;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Runs scripts and holds leases in the Redis that replicas share, if {@code redis-url} is set. While Redis is down, every
 * result is empty, and each user of this class falls back on local state. {@link RedisReplicaRegistrar} keeps the connection.
 */
@Component
public final class Redis implements SchedulingConfigurer, AutoCloseable {
    /**
     * What a script returned.
     *
     * @param replica the name that this replica had when the script ran
     */
    public record ScriptResult(String replica, List<String> values) {}

    /** An amount that this replica holds under some keys, and writes again whenever Redis may have lost it. */
    public final class Lease {
        private final List<String> keys;
        private final long amount;

        private Lease(List<String> keys, long amount) {
            this.keys = keys;
            this.amount = amount;
        }

        /** Ends the lease, and sends the script that releases it in Redis. This method must be called only once. */
        public Mono<ScriptResult> release(RedisScript script, List<String> scriptKeys, List<String> arguments) {
            synchronized (leaseTotals) {
                leaseTotals.add(keys, -amount);
                return run(script, scriptKeys, arguments);
            }
        }
    }

    /** Within this time after a join, every other replica has noticed the same loss and has written its leases again. */
    private static final Duration RESTORE_PERIOD = RedisReplicaRegistrar.HEARTBEAT_INTERVAL.multipliedBy(2);

    /** This bounds the time that one call spends on a Redis that is emptied again and again. */
    private static final int MAX_RESTORE_WAITS = 2;

    private static final int MAX_JOIN_ATTEMPTS = 3;
    private static final RedisScript LEASE_SCRIPT = RedisScript.load("lease");
    private static final RedisScript READ_SCRIPT = RedisScript.load("read");
    private static final RedisScript GET_AND_SET_SCRIPT = RedisScript.load("get-and-set");

    private final RedisLeaseTotals leaseTotals = new RedisLeaseTotals();
    private final RedisReplicaRegistrar sessions;

    public Redis(LiveConfig config, SslBundles bundles) {
        ConfigSnapshot snapshot = config.current();
        String url = snapshot.settings().redisUrl();
        RedisConnectionSettings settings = url == null ? null : RedisConnectionSettings.of(url, snapshot, bundles);
        sessions = new RedisReplicaRegistrar(settings, leaseTotals);
        sessions.heartbeat();
        if (settings != null && failureReason().matches("(?s).*(WRONGPASS|NOAUTH).*")) {
            settings.client().shutdown();
            throw snapshot.file()
                    .error(
                            "drover.redis-url",
                            "has a user or password that Redis refuses, or lacks one. Write it as redis://:password@host:6379.");
        }
    }

    public boolean isConfigured() {
        return sessions.isConfigured();
    }

    public boolean isUp() {
        return sessions.current() != null;
    }

    /** Returns whether Redis is configured, but does not answer or refuses the scripts. */
    boolean isDown() {
        return isConfigured() && !isUp();
    }

    /** Returns whether other replicas may still be writing what Redis has missed or lost. */
    public boolean isRestoring() {
        RedisSession current = sessions.current();
        return current != null && !remainingRestoreTime(current).isNegative();
    }

    /** Returns why Redis is down, or an empty string if it is not. */
    String failureReason() {
        return sessions.failureReason();
    }

    /** Returns how often this replica has joined. The count grows whenever Redis may have missed or lost something. */
    public long joinCount() {
        return sessions.joinCount();
    }

    /**
     * Sends the script at once and not on subscription, so scripts run in the order in which this method is called. The
     * result is empty if Redis does not answer.
     */
    public Mono<ScriptResult> run(RedisScript script, List<String> keys, List<String> arguments) {
        RedisSession current = sessions.current();
        return current == null ? Mono.empty() : sessions.run(current, script, keys, arguments);
    }

    /**
     * Runs a script whose decision depends on the leases of all replicas, after waiting for them to be restored if need be.
     * The script must return {@code unknown}, and do nothing, if this replica is not alive in Redis. The result is empty if
     * Redis does not answer.
     */
    public Mono<ScriptResult> acquire(RedisScript script, List<String> keys, Supplier<List<String>> arguments) {
        return acquire(script, keys, arguments, MAX_RESTORE_WAITS, MAX_JOIN_ATTEMPTS);
    }

    /**
     * Remembers a lease that has been granted, and writes it to Redis unless Redis has it under the replica's current name.
     *
     * @param grantedTo the name under which Redis granted the lease, or an empty string if this replica granted it locally
     */
    public Lease trackLease(List<String> keys, long amount, String grantedTo) {
        synchronized (leaseTotals) {
            leaseTotals.add(keys, amount);
            RedisSession current = sessions.current();
            if (current != null && !current.replica().equals(grantedTo) && !keys.isEmpty()) {
                sessions.run(current, LEASE_SCRIPT, keys, List.of(Long.toString(amount)))
                        .subscribe();
            }
        }
        return new Lease(keys, amount);
    }

    /** Returns the sum of this replica's own leases under a key. */
    public long leasedAmount(String key) {
        synchronized (leaseTotals) {
            return leaseTotals.amountOf(key);
        }
    }

    /** Reads the value of each key. A key that has no value gives an empty string. */
    public Mono<List<String>> read(List<String> keys) {
        return run(READ_SCRIPT, keys, List.of()).map(ScriptResult::values);
    }

    /** Sets a value at once, and returns the previous value, or an empty string if there was none. */
    public Mono<String> getAndSet(String key, String value, Duration ttl) {
        return run(GET_AND_SET_SCRIPT, List.of(key), List.of(value, Long.toString(ttl.toSeconds())))
                .map(result -> result.values().get(0));
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar tasks) {
        if (isConfigured()) {
            tasks.addFixedDelayTask(sessions::heartbeat, RedisReplicaRegistrar.HEARTBEAT_INTERVAL);
        }
    }

    @Override
    public void close() {
        sessions.close();
    }

    private Mono<ScriptResult> acquire(
            RedisScript script, List<String> keys, Supplier<List<String>> arguments, int waitsLeft, int joinsLeft) {
        RedisSession current = sessions.current();
        if (current == null || joinsLeft == 0) {
            return Mono.empty();
        }
        Duration wait = remainingRestoreTime(current);
        if (waitsLeft > 0 && !wait.isNegative()) {
            return Mono.delay(wait).flatMap(unused -> acquire(script, keys, arguments, waitsLeft - 1, joinsLeft));
        }
        return sessions.run(current, script, keys, arguments.get()).flatMap(result -> {
            if (!result.values().equals(RedisReplicaRegistrar.UNKNOWN_REPLICA)) {
                return Mono.just(result);
            }
            sessions.join(current, current.connection()).subscribe();
            return acquire(script, keys, arguments, waitsLeft, joinsLeft - 1);
        });
    }

    private static Duration remainingRestoreTime(RedisSession session) {
        return RESTORE_PERIOD.minusNanos(System.nanoTime() - session.joinedAtNanos());
    }
}
