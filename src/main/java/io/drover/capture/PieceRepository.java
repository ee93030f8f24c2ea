package io.drover.capture;

import io.drover.store.Database;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.stereotype.Component;

/**
 * Stores trees of pieces. Each key has its own pieces, and a piece is stored once and deleted with the last reference
 * to it. Every method blocks, and those that write must run in a transaction that has locked the key.
 */
@Component
final class PieceRepository {
    /** About what a row and its index entry take besides the body. */
    private static final int OVERHEAD_BYTES_PER_ROW = 160;

    private static final int MAX_HASHES_PER_STATEMENT = 500;
    private static final String ADD_REFERENCES =
            "UPDATE captured_pieces SET refs = refs + ? WHERE key_id = ? AND hash = ?";

    private final Database database;

    PieceRepository(Database database) {
        this.database = database;
    }

    /** Adds a reference to a tree, stores the pieces of it that are new, and returns the bytes that they take. */
    long retain(String keyId, Piece root) {
        long addedBytes = 0;
        List<Piece> level = List.of(root);
        while (!level.isEmpty()) {
            List<Piece> pieces = level;
            int[] found = database.batch(ADD_REFERENCES, pieces, piece -> List.of(1, keyId, piece.hash()));
            Map<String, List<Piece>> missing = IntStream.range(0, found.length)
                    .filter(i -> found[i] == 0)
                    .mapToObj(pieces::get)
                    .collect(Collectors.groupingBy(Piece::hash));
            database.batch(
                    "INSERT INTO captured_pieces (key_id, hash, refs, body) VALUES (?, ?, ?, ?)",
                    missing.values(),
                    same -> List.of(
                            keyId, same.get(0).hash(), same.size(), same.get(0).body()));
            level = new ArrayList<>();
            for (List<Piece> same : missing.values()) {
                addedBytes += OVERHEAD_BYTES_PER_ROW + same.get(0).body().length;
                level.addAll(same.get(0).children());
            }
        }
        return addedBytes;
    }

    /** Drops a reference to each piece, deletes all that nothing refers to any more, and returns the bytes freed. */
    long release(String keyId, List<String> hashes) {
        long freedBytes = 0;
        for (int from = 0; from < hashes.size(); from += MAX_HASHES_PER_STATEMENT) {
            List<String> some = hashes.subList(from, Math.min(hashes.size(), from + MAX_HASHES_PER_STATEMENT));
            database.batch(ADD_REFERENCES, some, hash -> List.of(-1, keyId, hash));
            List<String> children = new ArrayList<>();
            List<Integer> sizes = database.jdbc()
                    .sql(
                            "DELETE FROM captured_pieces WHERE key_id = :key AND hash IN (:hashes) AND refs = 0 RETURNING hash, body")
                    .params(Map.of("key", keyId, "hashes", some))
                    .query((row, number) -> {
                        byte[] body = row.getBytes("body");
                        if (Piece.isList(row.getString("hash"))) {
                            children.addAll(Piece.hashesIn(body));
                        }
                        return OVERHEAD_BYTES_PER_ROW + body.length;
                    })
                    .list();
            freedBytes += sizes.stream().mapToLong(size -> size).sum() + release(keyId, children);
        }
        return freedBytes;
    }

    /** Returns the text of a tree, or nothing if the tree was deleted meanwhile. */
    Optional<byte[]> read(String keyId, String root) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        return copy(keyId, List.of(root), text) ? Optional.of(text.toByteArray()) : Optional.empty();
    }

    private boolean copy(String keyId, List<String> hashes, ByteArrayOutputStream text) {
        Map<String, byte[]> bodies = new HashMap<>();
        database.jdbc()
                .sql("SELECT hash, body FROM captured_pieces WHERE key_id = :key AND hash IN (:hashes)")
                .params(Map.of("key", keyId, "hashes", hashes))
                .query(row -> {
                    bodies.put(row.getString("hash"), row.getBytes("body"));
                });
        for (String hash : hashes) {
            byte[] body = bodies.get(hash);
            if (body == null) {
                return false;
            }
            if (!Piece.isList(hash)) {
                text.writeBytes(body);
            } else if (!copy(keyId, Piece.hashesIn(body), text)) {
                return false;
            }
        }
        return true;
    }
}
