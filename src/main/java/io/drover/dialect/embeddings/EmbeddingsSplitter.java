package io.drover.dialect.embeddings;

import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.dialect.Endpoint;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Splits an embeddings request that has more texts than a provider takes at once, and joins the replies. */
public final class EmbeddingsSplitter {

    /** Each slice is an attempt with a line in the journal and in the call's record, so their number is bounded. */
    private static final int MAX_SLICES = 256;

    private EmbeddingsSplitter() {}

    /**
     * Splits a request into requests of the same dialect. A small request is returned unchanged. Each slice repeats the
     * request's other members, which may be large, so a slice is built only when it is needed.
     *
     * @throws CallFailure if there would be too many slices
     */
    public static List<Supplier<byte[]>> split(Dialect dialect, byte[] body, int maxTexts) {
        String listName = dialect == Dialect.GEMINI ? "requests" : "input";
        ObjectNode request = JsonTrees.parseRequest(body);
        List<JsonNode> inputs = request.path(listName).valueStream().toList();
        if (inputs.size() <= maxTexts
                || !request.get(listName).isArray()
                || inputs.stream().anyMatch(JsonNode::isNumber)) {
            return List.of(() -> body);
        }
        if (inputs.size() > (long) MAX_SLICES * maxTexts) {
            throw FailureKind.TOO_LARGE.because(
                    "This model takes at most %d texts in one call. Send fewer texts at once."
                            .formatted(MAX_SLICES * maxTexts));
        }
        request.remove(listName);
        byte[] template = Json.toBytes(request.put(listName, 0));
        int listOffset = template.length - "0}".length();
        List<Supplier<byte[]>> slices = new ArrayList<>();
        for (int start = 0; start < inputs.size(); start += maxTexts) {
            byte[] texts = Json.toBytes(Json.MAPPER
                    .createArrayNode()
                    .addAll(inputs.subList(start, Math.min(inputs.size(), start + maxTexts))));
            slices.add(() -> ByteBuffer.allocate(listOffset + texts.length + 1)
                    .put(template, 0, listOffset)
                    .put(texts)
                    .put((byte) '}')
                    .array());
        }
        return slices;
    }

    /** Joins the replies to the requests from {@link #split}, which are in the caller's dialect. */
    public static byte[] join(Endpoint endpoint, List<byte[]> replies, String model, long tokens) {
        EmbeddingsFormat format = EmbeddingsFormat.of(endpoint.dialect());
        List<String> vectors = replies.stream()
                .flatMap(reply -> format.readVectors(reply).stream())
                .toList();
        return EmbeddingsReplyWriter.write(endpoint, vectors, model, tokens);
    }
}
