package io.drover.dialect.fold;

import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Folds the events of Converse into a whole reply. */
final class ConverseStreamFolder extends StreamFolder {
    private final ObjectNode reply = Json.object();
    private final ObjectNode message = reply.putObject("output").putObject("message");
    private final Map<Integer, ObjectNode> blocks = new TreeMap<>();
    private final Map<Integer, StringBuilder> toolInputs = new HashMap<>();

    @Override
    void add(ObjectNode event) {
        event.forEachEntry((type, payload) -> {
            int index = payload.path("contentBlockIndex").asInt(0);
            if (payload instanceof ObjectNode members) {
                // Bedrock pads each event with this member.
                members.remove("p");
            }
            switch (type) {
                case "messageStart" -> Deltas.update(message, payload);
                case "contentBlockStart" -> Deltas.update(blockAt(index), payload.path("start"));
                case "contentBlockDelta" ->
                    payload.path("delta").forEachEntry((kind, piece) -> addDelta(index, kind, piece));
                case "messageStop", "metadata" -> Deltas.update(reply, payload);
                default -> {}
            }
        });
    }

    @Override
    ObjectNode finish() {
        blocks.forEach((index, block) -> {
            if (block.get("toolUse") instanceof ObjectNode use) {
                use.set("input", JsonTrees.parseArguments(toolInputAt(index).toString()));
            } else if (block.get("citationsContent") instanceof ObjectNode cited && block.has("text")) {
                cited.putArray("content").addObject().set("text", block.remove("text"));
            }
        });
        Deltas.arrayIn(message, "content").addAll(blocks.values());
        return reply;
    }

    private void addDelta(int index, String kind, JsonNode piece) {
        ObjectNode block = blockAt(index);
        switch (kind) {
            case "text" -> Deltas.append(block, kind, piece.asString(""));
            case "toolUse" -> toolInputAt(index).append(Json.text(piece, "input"));
            case "toolResult" -> piece.forEach(Deltas.arrayIn(Deltas.objectIn(block, kind), "content")::add);
            case "citation" ->
                Deltas.arrayIn(Deltas.objectIn(block, "citationsContent"), "citations")
                        .add(piece);
            case "reasoningContent" ->
                piece.forEachEntry((name, text) -> {
                    ObjectNode content = Deltas.objectIn(block, kind);
                    Deltas.append(
                            name.equals("redactedContent") ? content : Deltas.objectIn(content, "reasoningText"),
                            name,
                            text.asString(""));
                });
            default -> block.set(kind, piece);
        }
    }

    private StringBuilder toolInputAt(int index) {
        return toolInputs.computeIfAbsent(index, unused -> new StringBuilder());
    }

    private ObjectNode blockAt(int index) {
        return blocks.computeIfAbsent(index, unused -> Json.object());
    }
}
