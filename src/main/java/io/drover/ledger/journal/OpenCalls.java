package io.drover.ledger.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.conversation.Ids;
import io.drover.ledger.CallRecord;
import io.drover.ledger.StoredForm;
import io.drover.store.Database;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** The calls of this replica whose segment was drained before they ended. All of it blocks. */
final class OpenCalls {
    private final Database database;
    private final String replica;

    OpenCalls(Database database, String replica) {
        this.database = database;
        this.replica = replica;
    }

    List<Line> all() {
        return database.jdbc()
                .sql("SELECT line FROM open_calls WHERE replica = ?")
                .param(replica)
                .query((row, number) -> Line.open(StoredForm.call(row.getString(1))))
                .list();
    }

    List<Line> ofOthersBefore(Instant time) {
        return database.jdbc()
                .sql("SELECT line FROM open_calls WHERE replica <> ? AND id < ?")
                .params(replica, Ids.lowestAt(CallRecord.ID_PREFIX, time))
                .query((row, number) -> Line.open(StoredForm.call(row.getString(1))))
                .list();
    }

    void forget(List<Line> lines) {
        database.batch(
                "DELETE FROM open_calls WHERE id = ?",
                lines,
                line -> List.of(line.call().id()));
    }

    /** Keeps the open lines among these, and forgets the calls that the final ones end. */
    void follow(List<Line> lines) {
        Set<String> known = database.jdbc()
                .sql("SELECT id FROM open_calls WHERE replica = ?")
                .param(replica)
                .query((row, number) -> row.getString(1))
                .set();
        forget(lines.stream()
                .filter(line -> line.isFinal() && known.contains(line.call().id()))
                .toList());
        database.batch(
                "INSERT INTO open_calls (id, replica, line) VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET line = excluded.line",
                lines.stream().filter(line -> !line.isFinal()).toList(),
                line -> List.of(line.call().id(), replica, new String(StoredForm.of(line.call()), UTF_8)));
    }
}
