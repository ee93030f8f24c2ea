package io.drover.demo;

import io.drover.dialect.json.Json;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Generates simulated embeddings. They are unit vectors that mean nothing, but the same input
 * always gets the same vector.
 */
final class SimulatedEmbeddings {
    private static final int DIMENSIONS = 8;

    private SimulatedEmbeddings() {}

    static ObjectNode forOpenAi(SimulatedReply simulatedReply, JsonNode request) {
        JsonNode input = request.path("input");
        // A list of numbers is one input, given as token ids.
        Iterable<JsonNode> inputs = input.isArray() && !input.path(0).isNumber() ? input : List.of(input);
        boolean base64 = Json.text(request, "encoding_format").equals("base64");
        ObjectNode reply = Json.object()
                .put("object", "list")
                .put("model", simulatedReply.model())
                .put("simulated", true);
        ArrayNode data = reply.putArray("data");
        for (JsonNode each : inputs) {
            ObjectNode entry = Json.object().put("object", "embedding").put("index", data.size());
            ArrayNode vector = vectorOf(each);
            data.add(base64 ? entry.put("embedding", toBase64(vector)) : entry.set("embedding", vector));
        }
        reply.putObject("usage")
                .put("prompt_tokens", simulatedReply.inputTokens())
                .put("total_tokens", simulatedReply.inputTokens());
        return reply;
    }

    static ObjectNode forGemini(JsonNode request) {
        return Json.object().put("simulated", true).set("embedding", valuesFor(request));
    }

    static ObjectNode forGeminiBatch(JsonNode batch) {
        ObjectNode reply = Json.object().put("simulated", true);
        ArrayNode embeddings = reply.putArray("embeddings");
        batch.path("requests").forEach(request -> embeddings.add(valuesFor(request)));
        return reply;
    }

    private static ObjectNode valuesFor(JsonNode request) {
        return Json.object().set("values", vectorOf(request.path("content")));
    }

    private static ArrayNode vectorOf(JsonNode input) {
        double[] raw = new Random(input.toString().hashCode())
                .doubles(DIMENSIONS, -1, 1)
                .toArray();
        double length = Math.sqrt(DoubleStream.of(raw).map(x -> x * x).sum());
        ArrayNode vector = Json.MAPPER.createArrayNode();
        DoubleStream.of(raw).forEach(x -> vector.add((float) (x / length)));
        return vector;
    }

    /** Encodes a vector as base64, which OpenAI's SDKs ask for by default. */
    private static String toBase64(ArrayNode vector) {
        byte[] bytes = new byte[vector.size() * Float.BYTES];
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        vector.forEach(x -> buffer.putFloat(x.floatValue()));
        return Base64.getEncoder().encodeToString(bytes);
    }
}
