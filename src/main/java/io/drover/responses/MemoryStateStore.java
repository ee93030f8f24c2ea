package io.drover.responses;

import static java.util.Objects.requireNonNull;

import io.drover.config.LiveConfig;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Holds the values in this process, in a sixteenth of the heap at most. */
@Component
final class MemoryStateStore implements StateStore {
    private record Value(String keyId, byte[] bytes, long expiresAt) {}

    /** The names of one key's values, beginning with the one that expires first. */
    private static final class Share {
        final Set<String> names = new LinkedHashSet<>();
        long bytes;
    }

    private final LiveConfig config;
    private final Clock clock;
    private final Map<String, Value> values = new HashMap<>();
    private final Map<String, Share> shares = new HashMap<>();
    private long totalBytes;

    MemoryStateStore(LiveConfig config, Clock clock) {
        this.config = config;
        this.clock = clock;
    }

    @Override
    public long maxBytes() {
        return Math.min(
                config.current().settings().responses().maxSize().toBytes(),
                Runtime.getRuntime().maxMemory() / 16);
    }

    @Override
    public synchronized Mono<Map<String, byte[]>> get(List<String> names) {
        long now = clock.millis();
        Map<String, byte[]> found = new HashMap<>();
        for (String name : names) {
            Value value = values.get(name);
            if (value != null && value.expiresAt() > now) {
                found.put(name, value.bytes());
            }
        }
        return Mono.just(found);
    }

    @Override
    public synchronized Mono<List<String>> renew(String keyId, List<String> names) {
        long expiresAt = nextExpiry();
        List<String> missing = new ArrayList<>();
        for (String name : names) {
            Value value = values.get(name);
            if (value == null) {
                missing.add(name);
            } else {
                add(name, new Value(keyId, value.bytes(), expiresAt));
            }
        }
        return Mono.just(missing);
    }

    @Override
    public synchronized Mono<Boolean> put(String keyId, Map<String, byte[]> added, @Nullable Unchanged condition) {
        if (condition != null) {
            Value current = values.get(condition.name());
            if (current == null || !Arrays.equals(current.bytes(), condition.value())) {
                return Mono.just(false);
            }
        }
        long expiresAt = nextExpiry();
        added.forEach((name, bytes) -> add(name, new Value(keyId, bytes, expiresAt)));
        evictExcess(keyId);
        return Mono.just(true);
    }

    @Override
    public synchronized Mono<Void> remove(String keyId, List<String> names) {
        names.forEach(this::delete);
        return Mono.empty();
    }

    @Scheduled(fixedDelay = 1000)
    synchronized void deleteExpired() {
        long now = clock.millis();
        for (Share share : List.copyOf(shares.values())) {
            while (!share.names.isEmpty()
                    && requireNonNull(values.get(oldestOf(share))).expiresAt() <= now) {
                delete(oldestOf(share));
            }
        }
    }

    private void evictExcess(String writer) {
        long maxBytes = maxBytes();
        Share own = shares.get(writer);
        while (own != null && own.bytes > maxBytes / 2) {
            delete(oldestOf(own));
        }
        while (totalBytes > maxBytes) {
            delete(oldestOf(Collections.max(shares.values(), Comparator.comparingLong(share -> share.bytes))));
        }
    }

    private void add(String name, Value value) {
        delete(name);
        values.put(name, value);
        Share share = shares.computeIfAbsent(value.keyId(), unused -> new Share());
        share.names.add(name);
        share.bytes += StateStore.sizeOf(value.bytes());
        totalBytes += StateStore.sizeOf(value.bytes());
    }

    private void delete(String name) {
        Value value = values.remove(name);
        if (value == null) {
            return;
        }
        Share share = requireNonNull(shares.get(value.keyId()));
        share.names.remove(name);
        share.bytes -= StateStore.sizeOf(value.bytes());
        totalBytes -= StateStore.sizeOf(value.bytes());
        if (share.names.isEmpty()) {
            shares.remove(value.keyId());
        }
    }

    private long nextExpiry() {
        return clock.millis() + config.current().settings().responses().ttl().toMillis();
    }

    private static String oldestOf(Share share) {
        return share.names.iterator().next();
    }
}
