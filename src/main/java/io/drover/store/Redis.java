package io.drover.store;

import io.drover.config.ConfigSnapshot;
import io.drover.config.LiveConfig;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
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
        private final List<RedisKey> keys;
        private final long amount;

        private Lease(List<RedisKey> keys, long amount) {
            this.keys = keys;
            this.amount = amount;
        }

        /** Ends the lease, and has {@code send} run the scripts that release it in Redis. Call this method only once. */
        public <T> Mono<T> release(Supplier<Mono<T>> send) {
            if (keys.isEmpty()) {
                return send.get();
            }
            synchronized (leaseTotals) {
                leaseTotals.add(keys, -amount);
                return send.get();
            }
        }
    }

    /** A release that overtook this script would find nothing, and the lease would then stay. */
    private static final RedisScript LEASE_SCRIPT = RedisScript.load("lease").keepingOrder();

    private static final RedisScript ADMIT_SCRIPT = RedisScript.load("admit");
    private static final RedisScript READ_SCRIPT = RedisScript.load("read");
    private static final RedisScript GET_AND_SET_SCRIPT = RedisScript.load("get-and-set");

    private final RedisLeaseTotals leaseTotals = new RedisLeaseTotals();
    private final RedisReplicaRegistrar registrar;

    public Redis(LiveConfig config, SslBundles bundles) {
        ConfigSnapshot snapshot = config.current();
        String url = snapshot.settings().redisUrl();
        RedisConnectionSettings settings = url == null ? null : RedisConnectionSettings.of(url, snapshot, bundles);
        registrar = new RedisReplicaRegistrar(settings, leaseTotals);
        registrar.heartbeat();
        if (settings != null && failureReason().matches("(?s).*(WRONGPASS|NOAUTH).*")) {
            settings.client().shutdown();
            throw snapshot.file()
                    .error(
                            "drover.redis-url",
                            "has a user or password that Redis refuses, or lacks one. Write it as redis://:password@host:6379.");
        }
    }

    public boolean isConfigured() {
        return registrar.isConfigured();
    }

    public boolean isUp() {
        return registrar.current() != null;
    }

    /** Returns whether Redis is configured, but does not answer or refuses the scripts. */
    boolean isDown() {
        return isConfigured() && !isUp();
    }

    /** Returns whether other replicas may still be writing what Redis has missed or lost. */
    public boolean isRestoring() {
        RedisSession current = registrar.current();
        return current != null && current.isRestoring();
    }

    /** Returns whether Redis is up, and is a cluster. */
    public boolean isCluster() {
        RedisSession current = registrar.current();
        return current != null && current.connections().isCluster();
    }

    /** Returns why Redis is down, or an empty string if it is not. */
    String failureReason() {
        return registrar.failureReason();
    }

    /** Returns how often this replica has joined. The count grows whenever Redis may have missed or lost something. */
    public long joinCount() {
        return registrar.joinCount();
    }

    /** Runs a script as {@link #runInGroup} does. The first key names the group, so {@link #read} finds only that one. */
    public Mono<ScriptResult> run(RedisScript script, List<String> keys, List<String> arguments) {
        return runInGroup(
                script,
                keys.stream().map(name -> new RedisKey(keys.get(0), name)).toList(),
                arguments);
    }

    /**
     * Sends the script at once and not on subscription. Scripts run in the order in which they are sent, except just after
     * Redis has lost its scripts. The result is empty if Redis does not answer.
     *
     * @param keys keys of one group, or one of the lists that {@link #split} gives
     */
    public Mono<ScriptResult> runInGroup(RedisScript script, List<RedisKey> keys, List<String> arguments) {
        RedisSession current = registrar.current();
        return current == null
                ? Mono.empty()
                : registrar.run(
                        current,
                        current.connections().partitionOf(keys.get(0).group()),
                        script,
                        RedisKey.namesOf(keys),
                        arguments);
    }

    /** Splits items into lists whose keys one script can take. There are none while Redis is down. */
    public <T> Collection<List<T>> split(List<T> items, Function<T, String> groupOf) {
        RedisSession current = registrar.current();
        return current == null ? List.of() : current.connections().split(items, groupOf);
    }

    public RedisAdmission newAdmission() {
        return new RedisAdmission(registrar, ADMIT_SCRIPT);
    }

    /**
     * Remembers a lease that has been granted, and writes it to Redis unless Redis has it under the replica's current name.
     *
     * @param grantedTo the name under which Redis granted the lease, or an empty string if this replica granted it locally
     */
    public Lease trackLease(List<RedisKey> keys, long amount, String grantedTo) {
        if (keys.isEmpty() || amount == 0) {
            return new Lease(List.of(), 0);
        }
        synchronized (leaseTotals) {
            leaseTotals.add(keys, amount);
            RedisSession current = registrar.current();
            if (current != null && !current.replica().equals(grantedTo)) {
                split(keys, RedisKey::group)
                        .forEach(some -> runInGroup(LEASE_SCRIPT, some, List.of(Long.toString(amount)))
                                .subscribe());
            }
        }
        return new Lease(keys, amount);
    }

    /** Returns the sum of this replica's own leases under a key. */
    public long leasedAmount(RedisKey key) {
        synchronized (leaseTotals) {
            return leaseTotals.amountOf(key);
        }
    }

    /** Reads keys that are each a group of their own, as {@link #readKeys} does. */
    public Mono<List<String>> read(List<String> keys) {
        return readKeys(keys.stream().map(RedisKey::of).toList());
    }

    /** Reads the value of each key, in one round trip. A key that has no value gives an empty string. */
    public Mono<List<String>> readKeys(List<RedisKey> keys) {
        Map<RedisKey, String> values = new ConcurrentHashMap<>();
        List<Mono<ScriptResult>> reads = split(keys, RedisKey::group).stream()
                .map(some -> runInGroup(READ_SCRIPT, some, List.of()).doOnNext(result -> {
                    for (int i = 0; i < some.size(); i++) {
                        values.put(some.get(i), result.values().get(i));
                    }
                }))
                .toList();
        return Mono.when(reads)
                .thenReturn(values)
                .filter(found -> found.keySet().containsAll(keys))
                .map(found ->
                        keys.stream().map(key -> found.getOrDefault(key, "")).toList());
    }

    /** Sets a value at once, and returns the previous value, or an empty string if there was none. */
    public Mono<String> getAndSet(String key, String value, Duration ttl) {
        return run(GET_AND_SET_SCRIPT, List.of(key), List.of(value, Long.toString(ttl.toSeconds())))
                .map(result -> result.values().get(0));
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar tasks) {
        if (isConfigured()) {
            tasks.addFixedDelayTask(registrar::heartbeat, RedisReplicaRegistrar.HEARTBEAT_INTERVAL);
        }
    }

    @Override
    public void close() {
        registrar.close();
    }
}
