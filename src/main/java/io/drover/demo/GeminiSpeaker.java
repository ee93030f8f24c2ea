package io.drover.demo;

import io.drover.conversation.Ids;
import io.drover.dialect.Json;
import io.drover.dialect.sse.SseEvent;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

final class GeminiSpeaker implements Speaker {
    private final String id = Ids.next("simulated-");

    @Override
    public ObjectNode whole(Script script) {
        return chunk(script, script.text(), script.outputTokens());
    }

    @Override
    public List<SseEvent> stream(Script script, JsonNode request) {
        List<String> words = script.words();
        return IntStream.range(0, words.size())
                .mapToObj(i -> SseEvent.of("", Json.bytes(chunk(script, words.get(i), i + 1L))))
                .toList();
    }

    @Override
    public ObjectNode count(Script script) {
        return Json.object().put("totalTokens", script.inputTokens());
    }

    @Override
    public ObjectNode models(List<String> names) {
        ObjectNode list = Json.object();
        ArrayNode models = list.putArray("models");
        names.forEach(
                name -> models.addObject().put("name", "models/" + name).put("displayName", name + " (simulated)"));
        return list;
    }

    /** Gemini's counts are running totals, and its last chunk is the one with a finish reason. */
    private ObjectNode chunk(Script script, String text, long tokensSoFar) {
        ObjectNode chunk = Json.object();
        ObjectNode candidate = chunk.putArray("candidates").addObject().put("index", 0);
        candidate
                .putObject("content")
                .put("role", "model")
                .putArray("parts")
                .addObject()
                .put("text", text);
        if (tokensSoFar == script.outputTokens()) {
            candidate.put("finishReason", "STOP");
        }
        chunk.putObject("usageMetadata")
                .put("promptTokenCount", script.inputTokens())
                .put("candidatesTokenCount", tokensSoFar)
                .put("totalTokenCount", script.inputTokens() + tokensSoFar);
        return chunk.put("modelVersion", script.model()).put("responseId", id);
    }
}
