package io.drover.access;

import io.drover.conversation.Digests;
import io.drover.conversation.Ids;
import io.drover.store.Database;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import org.springframework.stereotype.Component;

/** Issued keys in the database, which holds the SHA-256 of each secret and never the secret. All of it blocks. */
@Component
final class KeyStore {
    private final Database database;
    private final Clock clock;

    KeyStore(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
    }

    /** Oldest change first. */
    List<StoredKey> changedAfter(long revision) {
        return select("revision > ? ORDER BY revision", revision);
    }

    List<StoredKey> clients() {
        return select("role = ? ORDER BY id", "client");
    }

    Optional<StoredKey> client(String id) {
        return select("role = 'client' AND id = ?", id).stream().findFirst();
    }

    /** Runs {@code change} in a transaction, after every other change to keys has ended. It is given its revision. */
    <T> T inTurn(LongFunction<T> change) {
        return database.fromTransaction(() -> {
            database.jdbc().sql("UPDATE key_revision SET latest = latest + 1").update();
            return change.apply(database.jdbc()
                    .sql("SELECT latest FROM key_revision")
                    .query(Long.class)
                    .single());
        });
    }

    /** Returns its id. */
    String insert(KeyTerms terms, boolean admin, String secret, long revision) {
        Instant now = clock.instant();
        String id = Ids.next("key_", now);
        database.jdbc()
                .sql(
                        "INSERT INTO client_keys (id, role, secret_hash, terms, created_at, revision) VALUES (?, ?, ?, ?, ?, ?)")
                .params(
                        id,
                        admin ? "admin" : "client",
                        Digests.sha256Hex(secret),
                        TermsJson.write(terms).toString(),
                        now.toEpochMilli(),
                        revision)
                .update();
        return id;
    }

    void update(String id, KeyTerms terms, long revision) {
        database.jdbc()
                .sql("UPDATE client_keys SET terms = ?, revision = ? WHERE id = ?")
                .params(TermsJson.write(terms).toString(), revision, id)
                .update();
    }

    /** Returns whether it had not been revoked already. */
    boolean revoke(String id, long revision) {
        return revokeWhere("id", id, revision);
    }

    boolean revokeAdmin(long revision) {
        return revokeWhere("role", "admin", revision);
    }

    private boolean revokeWhere(String column, String value, long revision) {
        return database.jdbc()
                        .sql("UPDATE client_keys SET revoked_at = ?, revision = ? WHERE revoked_at IS NULL AND "
                                + column + " = ?")
                        .params(clock.millis(), revision, value)
                        .update()
                > 0;
    }

    private List<StoredKey> select(String condition, Object value) {
        return database.jdbc()
                .sql("SELECT * FROM client_keys WHERE " + condition)
                .param(value)
                .query((row, number) -> new StoredKey(
                        row.getString("role").equals("admin")
                                ? ClientKey.admin(row.getString("secret_hash"))
                                : new ClientKey(
                                        row.getString("id"),
                                        row.getString("secret_hash"),
                                        false,
                                        TermsJson.read(row.getString("terms"))),
                        Instant.ofEpochMilli(row.getLong("created_at")),
                        row.getObject("revoked_at") instanceof Number millis
                                ? Instant.ofEpochMilli(millis.longValue())
                                : null,
                        row.getLong("revision")))
                .list();
    }
}
