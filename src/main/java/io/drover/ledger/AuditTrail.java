package io.drover.ledger;

import static java.util.Objects.requireNonNullElse;

import io.drover.common.Ids;
import io.drover.store.Database;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Records and lists the changes that administrators have made. Every method blocks. */
@Component
public final class AuditTrail {
    /**
     * One change. The names of the components are JSON members of the admin API.
     *
     * @param address the address that the request came from
     * @param detail the fields that were set, which never include a secret
     */
    public record Entry(String id, Instant time, String address, String action, String subject, JsonNode detail) {}

    private final Database database;
    private final Clock clock;

    AuditTrail(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
    }

    public void record(String address, String action, String subject, JsonNode detail) {
        Instant now = clock.instant();
        database.jdbc()
                .sql("INSERT INTO audit (id, changed_at, address, action, subject, detail) VALUES (?, ?, ?, ?, ?, ?)")
                .params(Ids.next("change_", now), now.toEpochMilli(), address, action, subject, detail.toString())
                .update();
    }

    /**
     * Returns entries, newest first.
     *
     * @param before the id of an entry, to get only older ones, or null to start from the newest
     */
    public List<Entry> findPage(@Nullable String before, int limit) {
        return database.jdbc()
                .sql("SELECT * FROM audit WHERE id < ? ORDER BY id DESC LIMIT ?")
                .params(requireNonNullElse(before, Ids.lowestAt("change_", TimeRange.ALL_TIME.to())), limit)
                .query((row, number) -> new Entry(
                        row.getString("id"),
                        Instant.ofEpochMilli(row.getLong("changed_at")),
                        row.getString("address"),
                        row.getString("action"),
                        row.getString("subject"),
                        JsonMapper.shared().readTree(row.getString("detail"))))
                .list();
    }
}
