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
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Reads and writes stored conversations in the database. Every method blocks. */
@Component
public final class ConversationRepository {
    /** One conversation as it is shown in a list. The names of the components are JSON members of the API. */
    public record ListEntry(String id, Instant updatedAt, int messages, long bytes) {}

    private static final String WHERE_CONVERSATION = " WHERE key_id = :keyId AND id = :id";
    private static final String FROM_ITS_MESSAGES = " FROM memory_messages WHERE key_id = :keyId AND memory_id = :id";

    private final Database database;
    private final StorageQuota quota;
    private final Clock clock;

    ConversationRepository(Database database, StorageQuota quota, Clock clock) {
        this.quota = quota;
        this.database = database;
        this.clock = clock;
    }

    /** Lists a key's conversations in the order of their ids, starting after {@code afterId}. */
    public List<ListEntry> list(String keyId, String afterId, int limit) {
        return database.jdbc()
                .sql(
                        "SELECT id, updated_at, messages, bytes FROM memories WHERE key_id = ? AND id > ? ORDER BY id LIMIT ?")
                .params(keyId, afterId, limit)
                .query((row, number) -> new ListEntry(
                        row.getString(1), Instant.ofEpochMilli(row.getLong(2)), row.getInt(3), row.getLong(4)))
                .list();
    }

    /** Returns the size in bytes of all the conversation's messages, or zero if there is no such conversation. */
    public long sizeOf(ConversationId conversationId) {
        return statement("SELECT bytes FROM memories" + WHERE_CONVERSATION, conversationId)
                .query(Long.class)
                .optional()
                .orElse(0L);
    }

    /**
     * @param includeSummarized whether to also read the messages that the conversation's summary replaces
     * @param beforeParsing receives the messages' number of JSON tokens, and throws if there is no memory for them
     */
    public Optional<StoredConversation> find(
            ConversationId conversationId, boolean includeSummarized, LongConsumer beforeParsing) {
        while (true) {
            Optional<StoredConversation> found = statement(
                            "SELECT * FROM memories" + WHERE_CONVERSATION, conversationId)
                    .query((row, number) -> readHeader(row))
                    .optional()
                    .map(header -> withMessages(conversationId, header, includeSummarized, beforeParsing));
            // The conversation may have been replaced between the two reads, in which case it is read again.
            if (found.isEmpty()
                    || found.map(StoredConversation::generation)
                            .equals(statement("SELECT generation FROM memories" + WHERE_CONVERSATION, conversationId)
                                    .query((row, number) -> row.getString(1))
                                    .optional())) {
                return found;
            }
        }
    }

    /**
     * Replaces all of a conversation's messages, and returns whether the conversation is new.
     *
     * @throws CallFailure if the messages do not fit in the key's quota
     */
    public boolean replace(ConversationId conversationId, List<JsonNode> messages) {
        return database.fromTransaction(() -> {
            quota.checkReplacement(conversationId, messages);
            boolean existed = delete(conversationId);
            // The messages are deleted again under the lock, because a turn on another replica may have added some.
            createIfAbsent(conversationId);
            lockAndCountMessages(conversationId);
            statement("DELETE" + FROM_ITS_MESSAGES, conversationId).update();
            insertMessages(conversationId, 0, messages);
            return !existed;
        });
    }

    /**
     * Appends one turn's messages together, after whatever other turns have added meanwhile.
     *
     * @param openingMessages the messages that go first if the conversation is still empty
     * @param createIfMissing false if the conversation existed when the turn began, so that a turn does not bring back
     *     a conversation that was deleted
     */
    public void append(
            ConversationId conversationId,
            List<JsonNode> openingMessages,
            List<JsonNode> turn,
            boolean createIfMissing) {
        database.inTransaction(() -> {
            if (createIfMissing) {
                createIfAbsent(conversationId);
            }
            lockAndCountMessages(conversationId)
                    .ifPresent(count -> insertMessages(
                            conversationId,
                            count,
                            count > 0
                                    ? turn
                                    : Stream.concat(openingMessages.stream(), turn.stream())
                                            .toList()));
        });
    }

    public boolean delete(ConversationId conversationId) {
        return database.fromTransaction(() -> {
            boolean existed = statement("DELETE FROM memories" + WHERE_CONVERSATION, conversationId)
                            .update()
                    > 0;
            statement("DELETE" + FROM_ITS_MESSAGES, conversationId).update();
            return existed;
        });
    }

    /** Saves a summary, unless the conversation has been replaced or already has a summary that covers as much. */
    void saveSummary(ConversationId conversationId, String generation, StoredConversation.Summary summary) {
        database.jdbc()
                .sql(
                        "UPDATE memories SET summary = ?, summary_from = ?, summary_to = ? WHERE key_id = ? AND id = ? AND generation = ? AND summary_to < ?")
                .params(
                        summary.text().replace("\0", ""),
                        summary.from(),
                        summary.to(),
                        conversationId.keyId(),
                        conversationId.id(),
                        generation,
                        summary.to())
                .update();
    }

    private void createIfAbsent(ConversationId conversationId) {
        statement("""
    INSERT INTO memories (key_id, id, generation, updated_at, messages, bytes, summary, summary_from, summary_to)
    VALUES (:keyId, :id, :generation, 0, 0, 0, '', 0, 0) ON CONFLICT (key_id, id) DO NOTHING""", conversationId).param("generation", Ids.next("")).update();
    }

    /** Locks the conversation against other writers, and returns how many messages it has. */
    private Optional<Integer> lockAndCountMessages(ConversationId conversationId) {
        statement("UPDATE memories SET updated_at = :now" + WHERE_CONVERSATION, conversationId)
                .param("now", clock.millis())
                .update();
        return statement("SELECT messages FROM memories" + WHERE_CONVERSATION, conversationId)
                .query((row, number) -> row.getInt(1))
                .optional();
    }

    private void insertMessages(ConversationId conversationId, int firstIndex, List<JsonNode> messages) {
        database.batch(
                "INSERT INTO memory_messages (key_id, memory_id, seq, message) VALUES (?, ?, ?, ?)",
                IntStream.range(0, messages.size()).boxed().toList(),
                i -> List.of(
                        conversationId.keyId(),
                        conversationId.id(),
                        firstIndex + i,
                        StoredMessageJson.write(messages.get(i))));
        statement(
                        "UPDATE memories SET messages = :count, bytes = " + (firstIndex == 0 ? "" : "bytes + ")
                                + ":bytes" + WHERE_CONVERSATION,
                        conversationId)
                .param("count", firstIndex + messages.size())
                .param("bytes", StoredMessageJson.bytesOf(messages))
                .update();
    }

    private StoredConversation withMessages(
            ConversationId conversationId,
            StoredConversation header,
            boolean includeSummarized,
            LongConsumer beforeParsing) {
        StoredConversation.Summary skipped = includeSummarized || header.summary() == null
                ? new StoredConversation.Summary("", 0, 0)
                : header.summary();
        List<String> rows = statement(
                        "SELECT message" + FROM_ITS_MESSAGES + " AND (seq < :from OR seq >= :to) ORDER BY seq",
                        conversationId)
                .param("from", skipped.from())
                .param("to", skipped.to())
                .query((row, number) -> row.getString(1))
                .list();
        beforeParsing.accept(
                rows.stream().mapToLong(StoredMessageJson::countJsonTokens).sum());
        List<JsonNode> messages = rows.stream().map(StoredMessageJson::read).toList();
        return new StoredConversation(
                header.generation(), header.updatedAt(), messages, header.bytes(), header.summary());
    }

    private static StoredConversation readHeader(ResultSet row) throws SQLException {
        StoredConversation.Summary summary = new StoredConversation.Summary(
                row.getString("summary"), row.getInt("summary_from"), row.getInt("summary_to"));
        return new StoredConversation(
                row.getString("generation"),
                Instant.ofEpochMilli(row.getLong("updated_at")),
                List.of(),
                row.getLong("bytes"),
                summary.to() == 0 ? null : summary);
    }

    private JdbcClient.StatementSpec statement(String sql, ConversationId conversationId) {
        return database.jdbc().sql(sql).param("keyId", conversationId.keyId()).param("id", conversationId.id());
    }
}
