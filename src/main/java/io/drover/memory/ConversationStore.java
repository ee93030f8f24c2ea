package io.drover.memory;

import io.drover.common.CallFailure;
import io.drover.common.Ids;
import io.drover.store.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Stored conversations in the database. All of it blocks. */
@Component
public final class ConversationStore {
    /** A conversation in a list. */
    public record Brief(String id, Instant updatedAt, int messages, long bytes) {}

    private static final String NAMED = " WHERE key_id = :keyId AND id = :id";
    private static final String OF_NAMED = " FROM memory_messages WHERE key_id = :keyId AND memory_id = :id";

    private final Database database;
    private final StorageQuota quota;
    private final Clock clock;

    ConversationStore(Database database, StorageQuota quota, Clock clock) {
        this.quota = quota;
        this.database = database;
        this.clock = clock;
    }

    /**
     * In the order of their ids.
     *
     * @param after an id; only later ones are wanted
     */
    public List<Brief> list(String keyId, String after, int limit) {
        return database.jdbc()
                .sql(
                        "SELECT id, updated_at, messages, bytes FROM memories WHERE key_id = ? AND id > ? ORDER BY id LIMIT ?")
                .params(keyId, after, limit)
                .query((row, number) -> new Brief(
                        row.getString(1), Instant.ofEpochMilli(row.getLong(2)), row.getInt(3), row.getLong(4)))
                .list();
    }

    /** The bytes of all its messages; zero if there is no such conversation. */
    public long sizeOf(ConversationId name) {
        return sql("SELECT bytes FROM memories" + NAMED, name)
                .query(Long.class)
                .optional()
                .orElse(0L);
    }

    /** @param whole whether to read the messages that its summary stands for, too */
    public Optional<StoredConversation> find(ConversationId name, boolean whole) {
        while (true) {
            Optional<StoredConversation> found = sql("SELECT * FROM memories" + NAMED, name)
                    .query((row, number) -> headIn(row))
                    .optional()
                    .map(head -> withMessages(name, head, whole));
            // It may have been replaced between the two reads.
            if (found.isEmpty()
                    || found.map(StoredConversation::generation)
                            .equals(sql("SELECT generation FROM memories" + NAMED, name)
                                    .query((row, number) -> row.getString(1))
                                    .optional())) {
                return found;
            }
        }
    }

    /**
     * Returns whether it is new.
     *
     * @throws CallFailure if the key's quota has no room for it
     */
    public boolean replace(ConversationId name, List<JsonNode> messages) {
        return database.fromTransaction(() -> {
            quota.checkReplacement(name, messages);
            boolean existed = delete(name);
            // Again, for what a turn on another replica has added since.
            create(name);
            lock(name);
            sql("DELETE" + OF_NAMED, name).update();
            insert(name, 0, messages);
            return !existed;
        });
    }

    /**
     * Adds one turn's messages in one piece, after whatever other turns have added meanwhile.
     *
     * @param opening goes first if the conversation is still empty
     * @param mayBeNew false if it was there when the turn began, so that a turn does not bring back one that was deleted
     */
    public void append(ConversationId name, List<JsonNode> opening, List<JsonNode> turn, boolean mayBeNew) {
        database.inTransaction(() -> {
            if (mayBeNew) {
                create(name);
            }
            lock(name)
                    .ifPresent(count -> insert(
                            name,
                            count,
                            count > 0
                                    ? turn
                                    : Stream.concat(opening.stream(), turn.stream())
                                            .toList()));
        });
    }

    public boolean delete(ConversationId name) {
        return database.fromTransaction(() -> {
            boolean existed = sql("DELETE FROM memories" + NAMED, name).update() > 0;
            sql("DELETE" + OF_NAMED, name).update();
            return existed;
        });
    }

    /** Does nothing if the conversation has been replaced, or has a summary of more of it. */
    void keep(ConversationId name, String generation, StoredConversation.Summary summary) {
        database.jdbc()
                .sql(
                        "UPDATE memories SET summary = ?, summary_from = ?, summary_to = ? WHERE key_id = ? AND id = ? AND generation = ? AND summary_to < ?")
                .params(
                        summary.text().replace("\0", ""),
                        summary.from(),
                        summary.to(),
                        name.keyId(),
                        name.id(),
                        generation,
                        summary.to())
                .update();
    }

    private void create(ConversationId name) {
        sql("""
    INSERT INTO memories (key_id, id, generation, updated_at, messages, bytes, summary, summary_from, summary_to)
    VALUES (:keyId, :id, :generation, 0, 0, 0, '', 0, 0) ON CONFLICT (key_id, id) DO NOTHING""", name).param("generation", Ids.next("")).update();
    }

    /** Makes other writers wait, and returns how many messages there are. */
    private Optional<Integer> lock(ConversationId name) {
        sql("UPDATE memories SET updated_at = :now" + NAMED, name)
                .param("now", clock.millis())
                .update();
        return sql("SELECT messages FROM memories" + NAMED, name)
                .query((row, number) -> row.getInt(1))
                .optional();
    }

    private void insert(ConversationId name, int first, List<JsonNode> messages) {
        database.batch(
                "INSERT INTO memory_messages (key_id, memory_id, seq, message) VALUES (?, ?, ?, ?)",
                IntStream.range(0, messages.size()).boxed().toList(),
                i -> List.of(name.keyId(), name.id(), first + i, StoredMessages.write(messages.get(i))));
        sql("UPDATE memories SET messages = :count, bytes = " + (first == 0 ? "" : "bytes + ") + ":bytes" + NAMED, name)
                .param("count", first + messages.size())
                .param("bytes", StoredMessages.bytesOf(messages))
                .update();
    }

    private StoredConversation withMessages(ConversationId name, StoredConversation head, boolean whole) {
        StoredConversation.Summary left =
                whole || head.summary() == null ? new StoredConversation.Summary("", 0, 0) : head.summary();
        List<JsonNode> messages = sql(
                        "SELECT message" + OF_NAMED + " AND (seq < :from OR seq >= :to) ORDER BY seq", name)
                .param("from", left.from())
                .param("to", left.to())
                .query((row, number) -> StoredMessages.read(row.getString(1)))
                .list();
        return new StoredConversation(head.generation(), head.updatedAt(), messages, head.bytes(), head.summary());
    }

    private static StoredConversation headIn(ResultSet row) throws SQLException {
        StoredConversation.Summary summary = new StoredConversation.Summary(
                row.getString("summary"), row.getInt("summary_from"), row.getInt("summary_to"));
        return new StoredConversation(
                row.getString("generation"),
                Instant.ofEpochMilli(row.getLong("updated_at")),
                List.of(),
                row.getLong("bytes"),
                summary.to() == 0 ? null : summary);
    }

    private JdbcClient.StatementSpec sql(String sql, ConversationId name) {
        return database.jdbc().sql(sql).param("keyId", name.keyId()).param("id", name.id());
    }
}
