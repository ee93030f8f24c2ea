package io.drover.store;

import io.drover.catalog.LiveConfig;
import io.drover.catalog.Snapshot;
import io.drover.conversation.Ids;
import io.lettuce.core.RedisException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** What replicas share, if {@code redis-url} is set. Whoever uses it has a local way to go on while it is down. Leases are held under this replica's name, which a heartbeat keeps alive. After any failure it takes a new name, so the leases that it could not give back lapse with the old one. */
@Component
public final class Redis implements SchedulingConfigurer, AutoCloseable {
    /** @param replica the name under which the script ran */
    public record Answer(String replica, List<String> values) {}

    private record Line(StatefulRedisConnection<String, String> connection, String replica) {}

    private static final Logger log = LoggerFactory.getLogger(Redis.class);
    private static final String PREFIX = "drover:1:";
    private static final Duration TAKEN_FOR_DEAD = Duration.ofSeconds(15);
    private static final RedisScript BEAT = RedisScript.named("beat");
    private static final RedisScript READ = RedisScript.named("read");
    private static final RedisScript SWAP = RedisScript.named("swap");

    private final @Nullable RedisLink link;
    private final AtomicReference<@Nullable Line> line = new AtomicReference<>();
    private final AtomicLong gaps = new AtomicLong();
    private String lastName = "";
    private volatile String fault = "";

    public Redis(LiveConfig config, SslBundles bundles) {
        Snapshot snapshot = config.current();
        String url = snapshot.settings().redisUrl();
        link = url == null ? null : RedisLink.of(url, snapshot, bundles);
        beat();
        if (link != null && fault.matches("(?s).*(WRONGPASS|NOAUTH).*")) {
            link.client().shutdown();
            throw snapshot.file()
                    .fault(
                            "drover.redis-url",
                            "has a user or password that Redis refuses, or lacks one. Write it as redis://:password@host:6379.");
        }
    }

    boolean isConfigured() {
        return link != null;
    }

    public boolean isUp() {
        return line.get() != null;
    }

    /** Whether there is one, and it does not answer. */
    boolean isDown() {
        return isConfigured() && !isUp();
    }

    /** Why it is down. */
    String fault() {
        return fault;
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
            tasks.addFixedDelayTask(this::beat, Duration.ofSeconds(1));
        }
    }

    private synchronized void beat() {
        if (link == null) {
            return;
        }
        Line current = line.get();
        if (current != null) {
            // Unknown means that Redis was emptied, or took this replica for dead, and its leases are gone either way.
            if (beat(current, "").filter("new"::equals).isPresent()) {
                rename(current.connection());
            }
            return;
        }
        try {
            rename(link.connect());
        } catch (RedisException e) {
            failed(e);
        }
    }

    @Override
    public synchronized void close() {
        Line last = line.getAndSet(null);
        if (last != null) {
            // A last beat with no life left, which also waits for the releases that were sent before it.
            run(last, BEAT, List.of(), List.of("0", "")).block();
        }
        if (link != null) {
            link.client().shutdown();
        }
    }

    private void rename(StatefulRedisConnection<String, String> connection) {
        Line next = new Line(connection, Ids.next(""));
        if (beat(next, lastName).isPresent()) {
            lastName = next.replica();
            line.set(next);
            gaps.incrementAndGet();
            if (!fault.isEmpty()) {
                log.info("Redis answers again, and limits are shared once more");
            }
            fault = "";
        }
    }

    private Optional<String> beat(Line on, String formerName) {
        return run(on, BEAT, List.of(), List.of(Long.toString(TAKEN_FOR_DEAD.toMillis()), formerName))
                .map(answer -> answer.values().get(0))
                .blockOptional();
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
                .handle((values, error) -> error == null ? new Answer(on.replica(), values) : drop(on, error));
        return Mono.fromFuture(answer, true);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private @Nullable Answer drop(Line broken, Throwable error) {
        Line current = line.get();
        boolean wasInUse = current != null
                && current.connection().equals(broken.connection())
                && line.compareAndSet(current, null);
        if (wasInUse || current == null) {
            failed(error);
        }
        if (broken.connection().isOpen() || wasInUse) {
            broken.connection().closeAsync();
        }
        return null;
    }

    private void failed(Throwable error) {
        String reason = Database.reasonOf(error);
        if (fault.isEmpty()) {
            log.error("Redis does not answer, so this replica goes on with limits of its own: {}", reason);
        }
        fault = reason;
    }
}
