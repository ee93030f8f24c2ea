package io.drover.demo;

import io.drover.common.Ids;
import io.drover.dialect.json.Json;
import io.drover.dialect.sse.SseEvent;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a simulated reply in the Gemini dialect. */
final class SimulatedGeminiReplyWriter implements SimulatedReplyWriter {
    private final String id = Ids.next("simulated-");

    @Override
    public ObjectNode wholeReply(SimulatedReply reply) {
        return chunk(reply, reply.text(), reply.outputTokens());
    }

    @Override
    public List<SseEvent> streamEvents(SimulatedReply reply, JsonNode request) {
        List<String> words = reply.words();
        return IntStream.range(0, words.size())
                .mapToObj(i -> SseEvent.of("", Json.toBytes(chunk(reply, words.get(i), i + 1L))))
                .toList();
    }

    @Override
    public ObjectNode tokenCount(SimulatedReply reply) {
        return Json.object().put("totalTokens", reply.inputTokens());
    }

    @Override
    public ObjectNode modelList(List<String> names) {
        ObjectNode list = Json.object();
        ArrayNode models = list.putArray("models");
        names.forEach(
                name -> models.addObject().put("name", "models/" + name).put("displayName", name + " (simulated)"));
        return list;
    }

    /** Gemini's counts are running totals, and its last chunk is the one with a finish reason. */
    private ObjectNode chunk(SimulatedReply reply, String text, long tokensSoFar) {
        ObjectNode chunk = Json.object();
        ObjectNode candidate = chunk.putArray("candidates").addObject().put("index", 0);
        candidate
                .putObject("content")
                .put("role", "model")
                .putArray("parts")
                .addObject()
                .put("text", text);
        if (tokensSoFar == reply.outputTokens()) {
            candidate.put("finishReason", "STOP");
        }
        chunk.putObject("usageMetadata")
                .put("promptTokenCount", reply.inputTokens())
                .put("candidatesTokenCount", tokensSoFar)
                .put("totalTokenCount", reply.inputTokens() + tokensSoFar);
        return chunk.put("modelVersion", reply.model()).put("responseId", id);
    }
}
