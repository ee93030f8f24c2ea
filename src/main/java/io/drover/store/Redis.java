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
    public record Answer(String replica, List<String> values) {}

    /** An amount that this replica holds under some keys, and writes again whenever Redis may have lost it. */
    public final class Lease {
        private final List<String> keys;
        private final long amount;

        private Lease(List<String> keys, long amount) {
            this.keys = keys;
            this.amount = amount;
        }

        /** Ends the lease, and sends the script that gives it back in Redis. To be called once. */
        public Mono<Answer> release(RedisScript script, List<String> scriptKeys, List<String> arguments) {
            synchronized (leases) {
                count(keys, -amount);
                return run(script, scriptKeys, arguments);
            }
        }
    }

    /** @param joinedAt by {@link System#nanoTime} */
    private record Line(StatefulRedisConnection<String, String> connection, String replica, long joinedAt) {
        Duration restoringFor() {
            return RESTORING_TAKES.minusNanos(System.nanoTime() - joinedAt);
        }
    }

    private static final String PREFIX = "drover:1:";
    private static final String TAKEN_FOR_DEAD_MILLIS = "15000";
    private static final Duration BEAT_EVERY = Duration.ofSeconds(1);
    /** Within this time every other replica has noticed the same loss, and has written what it holds. */
    private static final Duration RESTORING_TAKES = BEAT_EVERY.multipliedBy(2);
    /** Bounds the time that one call spends on a Redis that is emptied again and again. */
    private static final int MOST_WAITS = 2;

    private static final int MOST_JOINS = 3;
    private static final int MOST_FORMER_NAMES = 16;
    private static final List<String> UNKNOWN = List.of("unknown");
    private static final List<String> KEY_OF_EACH_KIND = Stream.of(
                    "reserved", "spent", "slots", "requests", "tokens", "alert", "thought")
            .map(kind -> kind + ":probe")
            .toList();
    private static final RedisScript BEAT = RedisScript.named("beat");
    private static final RedisScript JOIN = RedisScript.named("join");
    private static final RedisScript LEASE = RedisScript.named("lease");
    private static final RedisScript READ = RedisScript.named("read");
    private static final RedisScript SWAP = RedisScript.named("swap");

    private final @Nullable RedisConnectionSettings link;
    private final RedisOutageTracker faults = new RedisOutageTracker();
    private final AtomicReference<@Nullable Line> line = new AtomicReference<>();
    private final AtomicLong gaps = new AtomicLong();
    /**
     * The sum of this replica's leases under each key. A change is sent while this is locked, so that Redis gets it either
     * as part of a join or after it, and never both ways.
     */
    private final Map<String, Long> leases = new HashMap<>();
    /** A join that failed may still have been carried out, so more than the last name is kept. Guarded by leases. */
    private final List<String> names = new ArrayList<>();

    public Redis(LiveConfig config, SslBundles bundles) {
        ConfigSnapshot snapshot = config.current();
        String url = snapshot.settings().redisUrl();
        link = url == null ? null : RedisConnectionSettings.of(url, snapshot, bundles);
        beat();
        if (link != null && fault().matches("(?s).*(WRONGPASS|NOAUTH).*")) {
            link.client().shutdown();
            throw snapshot.file()
                    .fault(
                            "drover.redis-url",
                            "has a user or password that Redis refuses, or lacks one. Write it as redis://:password@host:6379.");
        }
    }

    public boolean isConfigured() {
        return link != null;
    }

    public boolean isUp() {
        return line.get() != null;
    }

    /** Whether there is one, and it does not answer or refuses the scripts. */
    boolean isDown() {
        return isConfigured() && !isUp();
    }

    /** Whether other replicas may still be writing what Redis has missed or lost. */
    public boolean isRestoring() {
        Line current = line.get();
        return current != null && !current.restoringFor().isNegative();
    }

    /** Why it is down. */
    String fault() {
        return faults.reason();
    }

    /** Grows whenever Redis may have missed or lost something. */
    public long gaps() {
        return gaps.get();
    }

    /** Sends the script now, so scripts run in the order of these calls. The result is empty if Redis does not answer. */
    public Mono<Answer> run(RedisScript script, List<String> keys, List<String> arguments) {
        Line current = line.get();
        return current == null ? Mono.empty() : run(current, script, keys, arguments);
    }

    /**
     * Runs a script that decides by the leases of all replicas, once those are known to be there. The script must answer
     * {@code unknown}, and do nothing, if this replica is not alive in Redis. The result is empty if Redis does not answer.
     */
    public Mono<Answer> acquire(RedisScript script, List<String> keys, Supplier<List<String>> arguments) {
        return acquire(script, keys, arguments, MOST_WAITS, MOST_JOINS);
    }

    /** @param grantedTo the name under which Redis granted it; empty if this replica granted it by itself */
    public Lease hold(List<String> keys, long amount, String grantedTo) {
        synchronized (leases) {
            count(keys, amount);
            Line current = line.get();
            if (current != null && !current.replica().equals(grantedTo) && !keys.isEmpty()) {
                run(current, LEASE, keys, List.of(Long.toString(amount))).subscribe();
            }
        }
        return new Lease(keys, amount);
    }

    /** The sum of this replica's own leases under a key. */
    public long held(String key) {
        synchronized (leases) {
            return leases.getOrDefault(key, 0L);
        }
    }

    /** A key that has no value gives an empty text. */
    public Mono<List<String>> read(List<String> keys) {
        return run(READ, keys, List.of()).map(Answer::values);
    }

    /** Sets a value now, and gives the one before it. */
    public Mono<String> swap(String key, String value, Duration life) {
        return run(SWAP, List.of(key), List.of(value, Long.toString(life.toSeconds())))
                .map(answer -> answer.values().get(0));
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar tasks) {
        if (isConfigured()) {
            tasks.addFixedDelayTask(this::beat, BEAT_EVERY);
        }
    }

    @Override
    public synchronized void close() {
        Line last = line.getAndSet(null);
        if (last != null) {
            // A last beat with no life left, which also waits for the releases that were sent before it.
            run(last, BEAT, KEY_OF_EACH_KIND, List.of("0")).block();
        }
        if (link != null) {
            link.client().shutdown();
        }
    }

    private Mono<Answer> acquire(
            RedisScript script, List<String> keys, Supplier<List<String>> arguments, int waitsLeft, int joinsLeft) {
        Line current = line.get();
        if (current == null || joinsLeft == 0) {
            return Mono.empty();
        }
        Duration wait = current.restoringFor();
        if (waitsLeft > 0 && !wait.isNegative()) {
            return Mono.delay(wait).flatMap(over -> acquire(script, keys, arguments, waitsLeft - 1, joinsLeft));
        }
        return run(current, script, keys, arguments.get()).flatMap(answer -> {
            if (!answer.values().equals(UNKNOWN)) {
                return Mono.just(answer);
            }
            join(current, current.connection()).subscribe();
            return acquire(script, keys, arguments, waitsLeft, joinsLeft - 1);
        });
    }

    private void count(List<String> keys, long amount) {
        for (String key : keys) {
            leases.compute(key, (same, before) -> {
                long sum = (before == null ? 0 : before) + amount;
                return sum == 0 ? null : sum;
            });
        }
    }

    private synchronized void beat() {
        if (link == null) {
            return;
        }
        Line current = line.get();
        if (current == null) {
            reconnect(link);
            return;
        }
        Answer answer = beat(current);
        if (answer != null && answer.values().equals(UNKNOWN)) {
            join(current, current.connection()).block();
        }
    }

    private @Nullable Answer beat(Line on) {
        return run(on, BEAT, KEY_OF_EACH_KIND, List.of(TAKEN_FOR_DEAD_MILLIS)).block();
    }

    private void reconnect(RedisConnectionSettings to) {
        if (!faults.mayRetry()) {
            return;
        }
        try {
            StatefulRedisConnection<String, String> connection = to.connect();
            // A beat under no name comes first, so that a Redis which refuses scripts never counts as up.
            if (beat(new Line(connection, "", 0)) != null
                    && join(null, connection).block() != null) {
                faults.recovered();
            }
        } catch (RedisException e) {
            faults.probeFailed(e);
        }
    }

    /** Does nothing if {@code replaced} is no longer in use, since many calls can notice one loss. */
    private Mono<Answer> join(@Nullable Line replaced, StatefulRedisConnection<String, String> connection) {
        synchronized (leases) {
            Line next = new Line(connection, Ids.next(""), System.nanoTime());
            if (!line.compareAndSet(replaced, next)) {
                return Mono.empty();
            }
            gaps.incrementAndGet();
            List<String> keys = new ArrayList<>(leases.keySet());
            List<String> arguments = new ArrayList<>(List.of(TAKEN_FOR_DEAD_MILLIS, String.join(" ", names)));
            keys.forEach(key -> arguments.add(String.valueOf(leases.get(key))));
            names.add(next.replica());
            if (names.size() > MOST_FORMER_NAMES) {
                names.remove(0);
            }
            return run(next, JOIN, keys, arguments);
        }
    }

    private Mono<Answer> run(Line on, RedisScript script, List<String> keys, List<String> arguments) {
        CompletableFuture<@Nullable Answer> answer = on.connection()
                .async()
                .<List<String>>eval(
                        script.text(),
                        ScriptOutputType.MULTI,
                        Stream.concat(Stream.of("replicas"), keys.stream())
                                .map(PREFIX::concat)
                                .toArray(String[]::new),
                        Stream.concat(Stream.of(on.replica()), arguments.stream())
                                .toArray(String[]::new))
                .toCompletableFuture()
                .handle((values, error) -> error == null ? new Answer(on.replica(), values) : drop(on, script, error));
        return Mono.fromFuture(answer, true);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private @Nullable Answer drop(Line broken, RedisScript script, Throwable error) {
        Line current = line.get();
        boolean wasInUse = current != null
                && current.connection().equals(broken.connection())
                && line.compareAndSet(current, null);
        if (wasInUse && !script.equals(BEAT)) {
            faults.scriptFailed(error);
        } else if (wasInUse || broken.replica().isEmpty()) {
            faults.probeFailed(error);
        }
        if (broken.connection().isOpen() || wasInUse) {
            broken.connection().closeAsync();
        }
        return null;
    }
}
