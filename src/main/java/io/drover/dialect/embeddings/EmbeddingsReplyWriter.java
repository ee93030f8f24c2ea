package io.drover.dialect.embeddings;

import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.dialect.Endpoint;
import io.drover.dialect.json.Json;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** Writes the reply of a caller's embeddings route. */
final class EmbeddingsReplyWriter {

    private EmbeddingsReplyWriter() {}

    /** @param vectors the JSON of each vector */
    static byte[] write(Endpoint endpoint, List<String> vectors, String model, long tokens) {
        return Json.toBytes(
                endpoint.dialect() == Dialect.GEMINI ? gemini(endpoint, vectors) : openAi(vectors, model, tokens));
    }

    private static ObjectNode openAi(List<String> vectors, String model, long tokens) {
        ObjectNode reply = Json.object().put("object", "list").put("model", model);
        ArrayNode data = reply.putArray("data");
        for (String vector : vectors) {
            data.add(Json.object()
                    .put("object", "embedding")
                    .put("index", data.size())
                    .putRawValue("embedding", new RawValue(vector)));
        }
        reply.putObject("usage").put("prompt_tokens", tokens).put("total_tokens", tokens);
        return reply;
    }

    private static ObjectNode gemini(Endpoint endpoint, List<String> vectors) {
        List<ObjectNode> all = vectors.stream()
                .map(vector -> Json.object().putRawValue("values", new RawValue(vector)))
                .toList();
        return endpoint.operation() == Operation.EMBED
                ? Json.object().set("embedding", all.get(0))
                : Json.object().set("embeddings", Json.MAPPER.createArrayNode().addAll(all));
    }
}
