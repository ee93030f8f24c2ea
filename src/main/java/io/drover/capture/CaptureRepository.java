package io.drover.capture;

import io.drover.store.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Stores the content of calls, and counts the bytes that each key holds. A change first locks its key's row, so
 * replicas agree on what a key's pieces are. Every method blocks.
 */
@Component
public final class CaptureRepository {
    /** @param root null unless the content is kept */
    record NewCall(
            String id,
            String keyId,
            CaptureState state,
            @Nullable Piece root) {}

    /** @param root the hash of the content, or null unless that is kept */
    public record StoredCall(
            String id,
            String keyId,
            CaptureState state,
            @Nullable String root) {}

    /** The key that holds the most bytes, and the bytes of all keys together. */
    record Usage(String largestKeyId, long largestKeyBytes, long totalBytes) {}

    private static final int BYTES_PER_CALL_ROW = 250;
    private static final String UNKNOWN_KEY = "";

    private final Database database;
    private final PieceRepository pieces;

    CaptureRepository(Database database, PieceRepository pieces) {
        this.database = database;
        this.pieces = pieces;
    }

    public Optional<StoredCall> find(String id) {
        return select("id = ?", id).stream().findFirst();
    }

    /** Returns the JSON object that has the call's {@code request} and {@code reply}, if they are kept. */
    public Optional<byte[]> read(StoredCall call) {
        return Optional.ofNullable(call.root()).flatMap(root -> pieces.read(call.keyId(), root));
    }

    /**
     * Erases a call's content. If the call has no row yet, some replica may still have its content in memory, so the call
     * gets a row that keeps that content out.
     *
     * @param audit runs in the same transaction
     * @return false if the content is already known to be gone
     */
    public boolean erase(String id, Runnable audit) {
        boolean erased = database.fromTransaction(() -> {
            boolean changed = insertRow(new NewCall(id, UNKNOWN_KEY, CaptureState.ERASED, null))
                    || find(id).filter(call -> removeContent(call, CaptureState.ERASED) > 0)
                            .isPresent();
            if (changed) {
                audit.run();
            }
            return changed;
        });
        database.truncateWriteAheadLog();
        return erased;
    }

    /** Stores the calls that were not erased meanwhile, and returns those. */
    List<NewCall> insert(List<NewCall> calls) {
        return database.fromTransaction(() -> {
            List<NewCall> inserted = calls.stream().filter(this::insertRow).toList();
            // Replicas lock keys in the same order, so that they cannot deadlock.
            inserted.stream().sorted(Comparator.comparing(NewCall::keyId)).forEach(this::storeContent);
            return inserted;
        });
    }

    /** Removes the content of a key's oldest calls until {@code bytes} are freed, and returns from how many calls. */
    int evictOldest(String keyId, long bytes, int maxCalls) {
        return database.fromTransaction(() -> {
            int evicted = 0;
            long freed = 0;
            addBytes(keyId, 0);
            for (StoredCall call : select("key_id = ? AND root IS NOT NULL ORDER BY id LIMIT ?", keyId, maxCalls)) {
                if (freed >= bytes) {
                    break;
                }
                freed += removeContent(call, CaptureState.EVICTED);
                evicted++;
            }
            return evicted;
        });
    }

    void delete(List<StoredCall> calls) {
        database.inTransaction(() -> calls.stream()
                .sorted(Comparator.comparing(StoredCall::keyId))
                .forEach(call -> {
                    removeContent(call, CaptureState.ERASED);
                    database.jdbc()
                            .sql("DELETE FROM captured_calls WHERE id = ?")
                            .param(call.id())
                            .update();
                }));
    }

    List<StoredCall> findBefore(String id, int limit) {
        return select("id < ? ORDER BY id LIMIT ?", id, limit);
    }

    Usage usage() {
        return database.jdbc()
                .sql("SELECT key_id, bytes, SUM(bytes) OVER () FROM captured_bytes ORDER BY bytes DESC LIMIT 1")
                .query((row, number) -> new Usage(row.getString(1), row.getLong(2), row.getLong(3)))
                .optional()
                .orElse(new Usage("", 0, 0));
    }

    /** Returns false if the call has a row already. */
    private boolean insertRow(NewCall call) {
        Piece root = call.root();
        int inserted = database.jdbc()
                .sql("INSERT INTO captured_calls (id, key_id, state, root) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING")
                .params(call.id(), call.keyId(), call.state().label())
                .param(root == null ? null : root.hash())
                .update();
        return inserted > 0;
    }

    private void storeContent(NewCall call) {
        Piece root = call.root();
        if (root != null) {
            addBytes(call.keyId(), BYTES_PER_CALL_ROW);
            addBytes(call.keyId(), pieces.retain(call.keyId(), root));
        }
    }

    /** Returns the bytes that were freed. */
    private long removeContent(StoredCall call, CaptureState state) {
        String root = call.root();
        if (root == null) {
            return 0;
        }
        addBytes(call.keyId(), 0);
        // Another replica may have removed the content since the row was read.
        int changed = database.jdbc()
                .sql("UPDATE captured_calls SET state = ?, root = NULL WHERE id = ? AND root IS NOT NULL")
                .params(state.label(), call.id())
                .update();
        long freed = changed == 0 ? 0 : BYTES_PER_CALL_ROW + pieces.release(call.keyId(), List.of(root));
        addBytes(call.keyId(), -freed);
        return freed;
    }

    /** Also locks the key until the transaction ends. */
    private void addBytes(String keyId, long bytes) {
        database.jdbc().sql("""
                    INSERT INTO captured_bytes (key_id, bytes) VALUES (?, ?)
                    ON CONFLICT (key_id) DO UPDATE SET bytes = captured_bytes.bytes + excluded.bytes""").params(keyId, bytes).update();
    }

    private List<StoredCall> select(String condition, Object... values) {
        return database.jdbc()
                .sql("SELECT id, key_id, state, root FROM captured_calls WHERE " + condition)
                .params(values)
                .query((row, number) -> mapRow(row))
                .list();
    }

    private static StoredCall mapRow(ResultSet row) throws SQLException {
        return new StoredCall(
                row.getString(1), row.getString(2), CaptureState.ofLabel(row.getString(3)), row.getString(4));
    }
}
