package io.drover.memory;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.common.Ids;
import io.drover.config.LiveConfig;
import io.drover.store.Database;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/**
 * Limits each key's stored conversations to {@code max-storage-per-key}. The checks for one key take a lock in the
 * database, so the limit holds for concurrent requests and across replicas. Every method blocks.
 */
@Component
public final class StorageQuota {
    /** Quota that is held for a turn and its reply. */
    public record Reservation(String keyId, String id) {}

    /**
     * What counts against a key's quota.
     *
     * @param conversationBytes the bytes of the conversation that is being written
     * @param otherBytes the bytes of the key's other conversations
     */
    private record QuotaUsage(long conversationBytes, long otherBytes, long otherConversations, long reservedBytes) {}

    private static final int MAX_CONVERSATIONS_PER_KEY = 10_000;
    /**
     * A message's row and its index entry each repeat two ids. If that were not counted, tiny messages could take many
     * times the quota.
     */
    private static final int OVERHEAD_BYTES_PER_ROW = 400;
    /** The size of a reply is known only once it has been paid for. This is enough for about 32,000 tokens. */
    private static final int RESERVED_BYTES_PER_REPLY = 128 * 1024;
    /** This number keeps the quota's advisory locks apart from any others in the same PostgreSQL. */
    private static final int LOCK_CLASS = 0x64727671;

    /** This is a single statement, so that a turn that ends meanwhile is counted either as reserved or as stored. */
    private static final String SELECT_USAGE = """
        SELECT COALESCE(SUM(CASE WHEN id = :id THEN bytes + messages * :row END), 0),
               COALESCE(SUM(CASE WHEN id <> :id THEN bytes + messages * :row END), 0),
               COUNT(CASE WHEN id <> :id THEN 1 END),
               (SELECT COALESCE(SUM(bytes), 0) FROM storage_reservations WHERE key_id = :keyId AND expires_at > :now)
        FROM memories WHERE key_id = :keyId""";

    private final Database database;
    private final LiveConfig config;
    private final Clock clock;

    StorageQuota(Database database, LiveConfig config, Clock clock) {
        this.database = database;
        this.config = config;
        this.clock = clock;
    }

    /**
     * Reserves quota for these messages and for a reply to them. The reply is later stored whatever its size, because
     * it has been paid for.
     *
     * @throws CallFailure if the messages do not fit
     */
    public Reservation reserve(ConversationId conversationId, List<JsonNode> messages) {
        long bytes = sizeOf(messages);
        Reservation reservation = new Reservation(conversationId.keyId(), Ids.next(""));
        Duration totalTimeout = config.current().resilience().totalTimeout();
        database.inTransaction(() -> {
            QuotaUsage usage = lockAndReadUsage(conversationId);
            checkFits(usage, usage.conversationBytes() + bytes);
            database.jdbc()
                    .sql("DELETE FROM storage_reservations WHERE key_id = ? AND expires_at <= ?")
                    .params(conversationId.keyId(), clock.millis())
                    .update();
            database.jdbc()
                    .sql("INSERT INTO storage_reservations (key_id, id, bytes, expires_at) VALUES (?, ?, ?, ?)")
                    .params(
                            conversationId.keyId(),
                            reservation.id(),
                            bytes + RESERVED_BYTES_PER_REPLY,
                            clock.millis() + totalTimeout.toMillis())
                    .update();
        });
        return reservation;
    }

    /** Releases a reservation. Releasing it again does nothing. */
    public void release(Reservation reservation) {
        database.jdbc()
                .sql("DELETE FROM storage_reservations WHERE key_id = ? AND id = ?")
                .params(reservation.keyId(), reservation.id())
                .update();
    }

    /**
     * Checks that these messages may replace a conversation's own. It must be called first in the transaction that
     * replaces them. A key that is above its quota may still make a conversation smaller.
     *
     * @throws CallFailure if the messages do not fit
     */
    void checkReplacement(ConversationId conversationId, List<JsonNode> messages) {
        long bytes = sizeOf(messages);
        QuotaUsage usage = lockAndReadUsage(conversationId);
        if (usage.conversationBytes() == 0 || bytes > usage.conversationBytes()) {
            checkFits(usage, bytes);
        }
    }

    /** @param bytes the size that the conversation would have */
    private void checkFits(QuotaUsage usage, long bytes) {
        if (usage.otherConversations() >= MAX_CONVERSATIONS_PER_KEY && usage.conversationBytes() == 0) {
            throw FailureKind.BAD_REQUEST.because("This key has " + MAX_CONVERSATIONS_PER_KEY
                    + " stored conversations, which is the most that it may. Delete some.");
        }
        long quota = config.current().settings().maxStoragePerKey().toBytes();
        long total = usage.otherBytes() + bytes;
        if (total > quota) {
            throw FailureKind.TOO_LARGE.because("This key's stored conversations would take " + total
                    + " bytes, and max-storage-per-key allows " + quota + ". Delete some.");
        }
        if (total + usage.reservedBytes() > quota) {
            throw FailureKind.KEY_LIMIT.because(
                    "The rest of this key's max-storage-per-key is reserved by turns in flight. Try again when they end.");
        }
    }

    /**
     * Reads the key's usage, and makes the key's other checks wait for this transaction. SQLite needs no extra lock,
     * because each of its transactions locks the whole database.
     */
    private QuotaUsage lockAndReadUsage(ConversationId conversationId) {
        if (database.isShared()) {
            database.jdbc()
                    .sql("SELECT pg_advisory_xact_lock(?, ?)")
                    .params(LOCK_CLASS, conversationId.keyId().hashCode())
                    .query()
                    .listOfRows();
        }
        return database.jdbc()
                .sql(SELECT_USAGE)
                .param("keyId", conversationId.keyId())
                .param("id", conversationId.id())
                .param("row", (long) OVERHEAD_BYTES_PER_ROW)
                .param("now", clock.millis())
                .query((row, number) -> new QuotaUsage(row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4)))
                .single();
    }

    private static long sizeOf(List<JsonNode> messages) {
        return StoredMessageJson.bytesOf(messages) + (long) OVERHEAD_BYTES_PER_ROW * messages.size();
    }
}
