package io.drover.responses;

import io.drover.capture.Piece;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;

/** Joins the pieces of stored documents. It asks the store once for each level of their trees. */
final class DocumentReader {
    private final StateStore store;
    private final Map<String, byte[]> pieces = new HashMap<>();

    private record Node(Document.Reference document, String hash) {
        String name() {
            return document.nameOf(hash);
        }
    }

    private DocumentReader(StateStore store) {
        this.store = store;
    }

    /** Returns those of the documents that still have all their pieces. */
    static Mono<Map<Document.Reference, byte[]>> read(StateStore store, List<Document.Reference> documents) {
        DocumentReader reader = new DocumentReader(store);
        List<Node> roots = documents.stream()
                .distinct()
                .map(document -> new Node(document, document.root()))
                .toList();
        return reader.fetch(roots).then(Mono.fromSupplier(() -> {
            Map<Document.Reference, byte[]> whole = new HashMap<>();
            for (Node root : roots) {
                ByteBuffer json =
                        ByteBuffer.allocate(Math.toIntExact(root.document().bytes()));
                reader.join(root, json);
                if (!json.hasRemaining()) {
                    whole.put(root.document(), json.array());
                }
            }
            return whole;
        }));
    }

    private Mono<Void> fetch(List<Node> level) {
        return level.isEmpty()
                ? Mono.empty()
                : store.get(level.stream().map(Node::name).distinct().toList()).flatMap(found -> {
                    pieces.putAll(found);
                    return fetch(
                            level.stream().flatMap(this::childrenOf).distinct().toList());
                });
    }

    private void join(Node node, ByteBuffer json) {
        byte[] body = pieces.get(node.name());
        if (body != null && !Piece.isList(node.hash())) {
            json.put(body);
        }
        childrenOf(node).forEach(child -> join(child, json));
    }

    private Stream<Node> childrenOf(Node node) {
        byte[] body = pieces.get(node.name());
        return body == null || !Piece.isList(node.hash())
                ? Stream.empty()
                : Piece.hashesIn(body).stream().map(hash -> new Node(node.document(), hash));
    }
}
