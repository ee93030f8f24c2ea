package io.drover.responses;

import io.drover.capture.ContentSplitter;
import io.drover.capture.Piece;
import java.util.LinkedHashMap;
import java.util.Map;

/** A JSON object that is ready to be stored. It is cut into pieces, which it shares with the other documents of its key. */
public final class Document {
    /**
     * Says where a stored document is.
     *
     * @param root the hash of the piece that lists all the others
     */
    public record Reference(String keyId, String root, long bytes) {
        String nameOf(String hash) {
            return "piece:" + keyId + ":" + hash;
        }
    }

    private final Reference reference;
    private final Map<String, byte[]> pieces = new LinkedHashMap<>();

    public Document(String keyId, byte[] json) {
        Piece root = ContentSplitter.split(json);
        reference = new Reference(keyId, root.hash(), sizeOf(root));
        collect(root);
    }

    public Reference reference() {
        return reference;
    }

    /** Returns the body of each piece, by the name under which it is stored. */
    Map<String, byte[]> pieces() {
        return pieces;
    }

    /** White space around the object is in no piece. */
    private static long sizeOf(Piece piece) {
        return piece.children().isEmpty()
                ? piece.body().length
                : piece.children().stream().mapToLong(Document::sizeOf).sum();
    }

    private void collect(Piece piece) {
        pieces.put(reference.nameOf(piece.hash()), piece.body());
        piece.children().forEach(this::collect);
    }
}
