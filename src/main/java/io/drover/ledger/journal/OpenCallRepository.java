package io.drover.ledger.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.Ids;
import io.drover.ledger.CallRecord;
import io.drover.ledger.stored.StoredRecordCodec;
import io.drover.store.Database;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads and writes the {@code open_calls} table, which holds the calls whose open entry was imported before they ended.
 * Every method blocks.
 */
final class OpenCallRepository {
    private static final Logger log = LoggerFactory.getLogger(OpenCallRepository.class);

    private final Database database;
    private final String replicaId;
    private boolean warned;

    OpenCallRepository(Database database, String replicaId) {
        this.database = database;
        this.replicaId = replicaId;
    }

    List<JournalEntry> findOwn() {
        return select("replica = ?", replicaId);
    }

    List<JournalEntry> findOfOtherReplicasBefore(Instant time) {
        return select("replica <> ? AND id < ?", replicaId, Ids.lowestAt(CallRecord.ID_PREFIX, time));
    }

    /**
     * Reads the matching rows. An unreadable row is left in the table, because the release that wrote it may still need
     * it.
     */
    private List<JournalEntry> select(String condition, Object... values) {
        List<JournalEntry> entries = new ArrayList<>();
        database.jdbc()
                .sql("SELECT id, line FROM open_calls WHERE " + condition)
                .params(values)
                .query(row -> {
                    String id = row.getString("id");
                    Optional<CallRecord> call = StoredRecordCodec.decodeCall(row.getString("line"));
                    if (call.isPresent()) {
                        entries.add(JournalEntry.openEntry(call.get()));
                    } else if (!warned) {
                        warned = true;
                        log.warn(
                                "The row {} of open_calls cannot be read. It is left there, as is any other such row.",
                                id);
                    }
                });
        return entries;
    }

    void delete(List<JournalEntry> entries) {
        database.batch(
                "DELETE FROM open_calls WHERE id = ?",
                entries,
                entry -> List.of(entry.call().id()));
    }

    /** Saves a row for each open entry, and deletes the row of each call that has a final entry. */
    void update(List<JournalEntry> entries) {
        Set<String> openIds = database.jdbc()
                .sql("SELECT id FROM open_calls WHERE replica = ?")
                .param(replicaId)
                .query((row, number) -> row.getString(1))
                .set();
        delete(entries.stream()
                .filter(entry ->
                        entry.isFinal() && openIds.contains(entry.call().id()))
                .toList());
        database.batch(
                "INSERT INTO open_calls (id, replica, line) VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET line = excluded.line",
                entries.stream().filter(entry -> !entry.isFinal()).toList(),
                entry -> List.of(
                        entry.call().id(), replicaId, new String(StoredRecordCodec.encodeCall(entry.call()), UTF_8)));
    }
}
