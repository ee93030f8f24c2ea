package io.drover.access;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.common.Ids;
import io.drover.store.Database;
import io.drover.store.RevisionCounter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;

/**
 * Reads and writes issued keys in the database, which holds the SHA-256 of each secret and never
 * the secret itself. Every method blocks.
 */
@Component
final class IssuedKeyRepository {
    static final String UNKNOWN_ROLE = "The key has a role that this release does not know.";

    /** Rows are read in pages, because PostgreSQL's driver holds all of a result in memory. */
    private static final int PAGE_SIZE = 2000;

    private static final String NOT_ADMIN = "role <> 'admin' AND ";

    private static final String CLIENT = "client";

    /** Earlier releases refuse a row with this role, so it marks a client key whose terms they would not enforce. */
    private static final String CLIENT_V2 = "client_v2";

    /** This role does the same for a key with guardrails, which the releases that know the one above would ignore. */
    private static final String CLIENT_V3 = "client_v3";

    private final Database database;
    private final Clock clock;

    IssuedKeyRepository(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
    }

    /** Returns the keys that changed after the given revision, oldest change first. */
    List<StoredKey> changedAfter(long revision) {
        // Several keys may share a revision, so the hash says where a page ended.
        String order = " ORDER BY revision, secret_hash LIMIT " + PAGE_SIZE;
        List<StoredKey> page = select("revision > ?" + order, revision);
        List<StoredKey> changed = new ArrayList<>(page);
        while (page.size() == PAGE_SIZE) {
            StoredKey last = page.get(PAGE_SIZE - 1);
            page = select(
                    "(revision, secret_hash) > (?, ?)" + order,
                    last.revision(),
                    last.key().secretHash());
            changed.addAll(page);
        }
        return changed;
    }

    /** Lists the client keys after the id {@code after}, oldest first. */
    List<StoredKey> clientsAfter(String after, int limit) {
        return select(NOT_ADMIN + "id > ? ORDER BY id LIMIT ?", after, limit);
    }

    /**
     * Lists the client keys before the id {@code before}, newest first. A null id starts at the
     * newest key.
     */
    List<StoredKey> clientsBefore(@Nullable String before, int limit) {
        return before == null
                ? select("role <> 'admin' ORDER BY id DESC LIMIT ?", limit)
                : select(NOT_ADMIN + "id < ? ORDER BY id DESC LIMIT ?", before, limit);
    }

    List<StoredKey> findClients(List<String> ids) {
        List<StoredKey> found = new ArrayList<>();
        for (int start = 0; start < ids.size(); start += PAGE_SIZE) {
            List<String> page = ids.subList(start, Math.min(start + PAGE_SIZE, ids.size()));
            String marks = String.join(", ", Collections.nCopies(page.size(), "?"));
            found.addAll(select(NOT_ADMIN + "id IN (" + marks + ")", page.toArray()));
        }
        return found;
    }

    Optional<StoredKey> findClient(String id) {
        return select(NOT_ADMIN + "id = ?", id).stream().findFirst();
    }

    /**
     * Returns a client key's stored policy, or nothing if this release does not know the key's
     * role.
     */
    Optional<StoredKeyPolicy> findPolicy(String id) {
        return database.jdbc()
                .sql("SELECT terms, later_terms FROM client_keys WHERE role IN (?, ?, ?) AND id = ?")
                .params(CLIENT, CLIENT_V2, CLIENT_V3, id)
                .query((row, number) -> policyOf(row))
                .optional();
    }

    /**
     * Runs {@code change} in a transaction and passes it the next revision. The update of the
     * revision makes the transaction wait until every other change to keys has ended.
     */
    <T> T inNextRevision(LongFunction<T> change) {
        return RevisionCounter.KEYS_AND_USERS.inNextRevision(database, change);
    }

    /** Inserts a key and returns its id. */
    String insert(KeyPolicy policy, boolean admin, String secretHash, long revision) {
        Instant now = clock.instant();
        String id = Ids.next("key_", now);
        StoredKeyPolicy stored = StoredKeyPolicy.of(policy);
        database.jdbc()
                .sql(
                        "INSERT INTO client_keys (id, role, secret_hash, terms, later_terms, created_at, revision) VALUES (?, ?, ?, ?, ?, ?, ?)")
                .params(
                        id,
                        admin ? "admin" : rowRoleOf(policy),
                        secretHash,
                        stored.terms(),
                        stored.laterTerms(),
                        now.toEpochMilli(),
                        revision)
                .update();
        return id;
    }

    void update(String id, StoredKeyPolicy policy, long revision) {
        database.jdbc()
                .sql("UPDATE client_keys SET role = ?, terms = ?, later_terms = ?, revision = ? WHERE id = ?")
                .params(rowRoleOf(policy.read()), policy.terms(), policy.laterTerms(), revision, id)
                .update();
    }

    /** Revokes a key, and returns false if the key was already revoked. */
    boolean revoke(String id, Instant time, long revision) {
        return revokeWhere("id", id, time, revision);
    }

    boolean revokeAdmin(long revision) {
        return revokeWhere("role", "admin", clock.instant(), revision);
    }

    private boolean revokeWhere(String column, String value, Instant time, long revision) {
        return database.jdbc()
                        .sql("UPDATE client_keys SET revoked_at = ?, revision = ? WHERE revoked_at IS NULL AND "
                                + column + " = ?")
                        .params(time.toEpochMilli(), revision, value)
                        .update()
                > 0;
    }

    private static String rowRoleOf(KeyPolicy policy) {
        if (!policy.guardrails().isEmpty()) {
            return CLIENT_V3;
        }
        return StoredKeyPolicy.needsLaterTerms(policy) ? CLIENT_V2 : CLIENT;
    }

    private static @Nullable Instant timeIn(ResultSet row, String column) throws SQLException {
        return row.getObject(column) instanceof Number millis ? Instant.ofEpochMilli(millis.longValue()) : null;
    }

    private static StoredKeyPolicy policyOf(ResultSet row) throws SQLException {
        return new StoredKeyPolicy(row.getString("terms"), row.getString("later_terms"));
    }

    private List<StoredKey> select(String condition, Object... values) {
        return database.jdbc()
                .sql("SELECT id, role, secret_hash, terms, later_terms, created_at, revoked_at, revision,"
                        + " (SELECT MAX(valid_until) FROM replaced_secrets WHERE key_id = id) AS grace_ends_at FROM client_keys WHERE "
                        + condition)
                .params(values)
                .query((row, number) -> mapRow(row))
                .list();
    }

    /**
     * Maps a row to a key. An unreadable row becomes a key with a read error, so that the other
     * rows can still be read.
     */
    private static StoredKey mapRow(ResultSet row) throws SQLException {
        String id = row.getString("id");
        String hash = row.getString("secret_hash");
        StoredKeyPolicy policy = policyOf(row);
        ClientKey key;
        String readError = null;
        try {
            key = switch (row.getString("role")) {
                case "admin" -> ClientKey.admin(hash);
                case CLIENT, CLIENT_V2, CLIENT_V3 -> new ClientKey(id, hash, policy.read());
                default -> throw FailureKind.BAD_REQUEST.because(UNKNOWN_ROLE);
            };
        } catch (CallFailure | JacksonException e) {
            key = new ClientKey(id, hash, KeyPolicy.unrestricted(policy.readName(id), null));
            readError =
                    e instanceof CallFailure refusal ? refusal.getMessage() : "A term has a value of the wrong type.";
        }
        return new StoredKey(
                key,
                Instant.ofEpochMilli(row.getLong("created_at")),
                timeIn(row, "revoked_at"),
                timeIn(row, "grace_ends_at"),
                row.getLong("revision"),
                readError);
    }
}
