package io.drover.dialect.fold;

import io.drover.dialect.json.Json;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Folds Gemini's chunks into one reply. */
final class GeminiStreamFolder extends StreamFolder {
    private final ObjectNode reply = Json.object();
    private final Map<Integer, ObjectNode> candidates = new TreeMap<>();

    @Override
    void add(ObjectNode event) {
        for (JsonNode each : event.path("candidates")) {
            if (each instanceof ObjectNode chunk) {
                ObjectNode candidate =
                        candidates.computeIfAbsent(chunk.path("index").asInt(0), unused -> Json.object());
                ObjectNode content = Deltas.objectIn(candidate, "content").put("role", "model");
                chunk.path("content").path("parts").forEach(part -> addPart(Deltas.arrayIn(content, "parts"), part));
                Deltas.update(candidate, chunk.without("content"));
            }
        }
        Deltas.update(reply, event.without("candidates"));
    }

    @Override
    ObjectNode finish() {
        reply.putArray("candidates").addAll(candidates.values());
        return reply;
    }

    /** Text continues the text before it, unless only one of the two is a thought or a signature has closed the first. */
    private static void addPart(ArrayNode parts, JsonNode part) {
        if (part instanceof ObjectNode next
                && next.has("text")
                && parts.get(parts.size() - 1) instanceof ObjectNode last
                && last.has("text")
                && !last.has("thoughtSignature")
                && last.path("thought").asBoolean(false) == next.path("thought").asBoolean(false)) {
            Deltas.append(last, "text", Json.text(next, "text"));
            Deltas.update(last, next.without("text"));
        } else {
            parts.add(part);
        }
    }
}
