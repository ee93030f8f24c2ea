package io.drover.responses;

import io.drover.config.LiveConfig;
import io.drover.store.Database;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;
import reactor.core.publisher.Mono;

/** Holds the values in {@code response_state}. The limits are applied once a second, off the path of a call. */
@Component
final class DatabaseStateStore implements StateStore {
    private record Share(String keyId, long bytes) {}

    private static final Logger log = LoggerFactory.getLogger(DatabaseStateStore.class);
    private static final int BATCH_ROWS = 500;

    private final Database database;
    private final LiveConfig config;
    private final Clock clock;
    private final AtomicBoolean hasGrown = new AtomicBoolean();

    DatabaseStateStore(Database database, LiveConfig config, Clock clock) {
        this.database = database;
        this.config = config;
        this.clock = clock;
    }

    @Override
    public long maxBytes() {
        return config.current().settings().responses().maxSize().toBytes();
    }

    @Override
    public Mono<Map<String, byte[]>> get(List<String> names) {
        return database.call(() -> {
            Map<String, byte[]> found = new HashMap<>();
            for (int from = 0; from < names.size(); from += BATCH_ROWS) {
                database.jdbc()
                        .sql("SELECT name, body FROM response_state WHERE name IN (:names) AND expires_at > :now")
                        .param("names", names.subList(from, Math.min(names.size(), from + BATCH_ROWS)))
                        .param("now", clock.millis())
                        .query(row -> {
                            found.put(row.getString("name"), row.getBytes("body"));
                        });
            }
            return found;
        });
    }

    @Override
    public Mono<List<String>> renew(String keyId, List<String> names) {
        // Rows are always locked in the order of their names, so that two calls cannot deadlock.
        List<String> sorted = names.stream().sorted().toList();
        long expiresAt = nextExpiry();
        return inTransaction(() -> {
            int[] changed = database.batch(
                    "UPDATE response_state SET expires_at = ? WHERE name = ?",
                    sorted,
                    name -> List.of(expiresAt, name));
            return IntStream.range(0, changed.length)
                    .filter(index -> changed[index] == 0)
                    .mapToObj(sorted::get)
                    .toList();
        });
    }

    @Override
    public Mono<Boolean> put(String keyId, Map<String, byte[]> values, @Nullable Unchanged condition) {
        long expiresAt = nextExpiry();
        return inTransaction(() -> {
                    if (condition != null && !lockIfUnchanged(condition)) {
                        return false;
                    }
                    database.batch(
                            """
                            INSERT INTO response_state (name, key_id, expires_at, bytes, body) VALUES (?, ?, ?, ?, ?)
                            ON CONFLICT (name) DO UPDATE SET key_id = excluded.key_id, expires_at = excluded.expires_at,
                                bytes = excluded.bytes, body = excluded.body
                            """,
                            new TreeMap<>(values).entrySet(),
                            value -> List.of(
                                    value.getKey(),
                                    keyId,
                                    expiresAt,
                                    StateStore.sizeOf(value.getValue()),
                                    value.getValue()));
                    return true;
                })
                .doOnNext(put -> hasGrown.set(true));
    }

    @Override
    public Mono<Void> remove(String keyId, List<String> names) {
        return inTransaction(() -> database.batch(
                        "DELETE FROM response_state WHERE name = ?",
                        names.stream().sorted().toList(),
                        List::of))
                .then();
    }

    /** This runs without {@code responses.durable} too, so that what was stored earlier is still deleted in time. */
    @Scheduled(fixedDelay = 1000, initialDelay = 1000)
    void prune() {
        try {
            deleteExpired();
            if (hasGrown.getAndSet(false)) {
                evictExcess();
            }
        } catch (DataAccessException | TransactionException e) {
            log.debug("Old responses stay until the database answers: {}", Database.describeError(e));
        }
    }

    private void deleteExpired() {
        long now = clock.millis();
        List<String> expired;
        do {
            expired = database.jdbc()
                    .sql("SELECT name FROM response_state WHERE expires_at <= ? LIMIT ?")
                    .params(now, BATCH_ROWS)
                    .query((row, number) -> row.getString(1))
                    .list();
            deleteUnlessRenewed(expired, now);
        } while (expired.size() == BATCH_ROWS);
    }

    private void evictExcess() {
        while (true) {
            List<Share> shares = database.jdbc()
                    .sql("SELECT key_id, SUM(bytes) FROM response_state GROUP BY key_id ORDER BY 2 DESC")
                    .query((row, number) -> new Share(row.getString(1), row.getLong(2)))
                    .list();
            long total = shares.stream().mapToLong(Share::bytes).sum();
            long excess =
                    total == 0 ? 0 : Math.max(total - maxBytes(), shares.get(0).bytes() - maxBytes() / 2);
            if (excess <= 0) {
                return;
            }
            shrink(shares.get(0).keyId(), shares.get(0).bytes() - excess);
        }
    }

    /** Counts from the newest value, so that replicas that do this at the same time choose the same ones. */
    private void shrink(String keyId, long keptBytes) {
        List<Map.Entry<String, Long>> oldest = database.jdbc()
                .sql("""
                    SELECT name, expires_at FROM (
                        SELECT name, expires_at, SUM(bytes) OVER (ORDER BY expires_at DESC, name) AS with_newer
                        FROM response_state WHERE key_id = ?) AS sums
                    WHERE with_newer > ? ORDER BY expires_at LIMIT ?""")
                .params(keyId, keptBytes, BATCH_ROWS)
                .query((row, number) -> Map.entry(row.getString(1), row.getLong(2)))
                .list();
        deleteUnlessRenewed(
                oldest.stream().map(Map.Entry::getKey).toList(),
                oldest.stream().mapToLong(Map.Entry::getValue).max().orElse(0));
    }

    private void deleteUnlessRenewed(List<String> names, long latestExpiry) {
        if (!names.isEmpty()) {
            database.inTransaction(() -> database.batch(
                    "DELETE FROM response_state WHERE name = ? AND expires_at <= ?",
                    names.stream().sorted().toList(),
                    name -> List.of(name, latestExpiry)));
        }
    }

    private boolean lockIfUnchanged(Unchanged condition) {
        return database.jdbc()
                        .sql("UPDATE response_state SET bytes = bytes WHERE name = ? AND body = ?")
                        .params(condition.name(), condition.value())
                        .update()
                == 1;
    }

    private <T> Mono<T> inTransaction(Supplier<T> work) {
        return database.call(() -> database.fromTransaction(work));
    }

    private long nextExpiry() {
        return clock.millis() + config.current().settings().responses().ttl().toMillis();
    }
}
