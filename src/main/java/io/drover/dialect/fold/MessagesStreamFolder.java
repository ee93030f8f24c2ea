package io.drover.dialect.fold;

import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Folds the events of Messages into a message. */
final class MessagesStreamFolder extends StreamFolder {
    private final ObjectNode reply = Json.object().put("type", "message");
    private final Map<Integer, ObjectNode> blocks = new TreeMap<>();
    private final Map<Integer, StringBuilder> toolInputs = new HashMap<>();

    @Override
    void add(ObjectNode event) {
        int index = event.path("index").asInt(0);
        switch (Json.text(event, "type")) {
            case "message_start" -> Deltas.update(reply, event.path("message"));
            case "content_block_start" -> Deltas.update(blockAt(index), event.path("content_block"));
            case "content_block_delta" -> addDelta(index, event.path("delta"));
            case "message_delta" -> {
                Deltas.update(reply, event.path("delta"));
                Deltas.update(Deltas.objectIn(reply, "usage"), event.path("usage"));
            }
            default -> {}
        }
    }

    @Override
    ObjectNode finish() {
        toolInputs.forEach((index, json) -> blockAt(index).set("input", JsonTrees.parseArguments(json.toString())));
        Deltas.arrayIn(reply, "content").addAll(blocks.values());
        return reply;
    }

    private void addDelta(int index, JsonNode delta) {
        switch (Json.text(delta, "type")) {
            case "input_json_delta" ->
                toolInputs
                        .computeIfAbsent(index, unused -> new StringBuilder())
                        .append(Json.text(delta, "partial_json"));
            case "citations_delta" ->
                Deltas.arrayIn(blockAt(index), "citations").add(delta.get("citation"));
            // Every other delta names the member that it continues, such as text, thinking or signature.
            default ->
                delta.forEachEntry((name, piece) -> {
                    if (piece.isString() && !name.equals("type")) {
                        Deltas.append(blockAt(index), name, piece.asString());
                    }
                });
        }
    }

    private ObjectNode blockAt(int index) {
        return blocks.computeIfAbsent(index, unused -> Json.object());
    }
}
