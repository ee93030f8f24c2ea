package io.drover.dialect.fold;

import io.drover.dialect.json.Json;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/** Folds the events of Responses into a response. The deltas matter only for an item that the stream never finished. */
final class ResponsesStreamFolder extends StreamFolder {
    private final ObjectNode reply = Json.object().put("object", "response");
    private final Map<Integer, ObjectNode> items = new TreeMap<>();

    @Override
    void add(ObjectNode event) {
        String delta = Json.text(event, "delta");
        switch (Json.text(event, "type")) {
            case "response.output_item.added", "response.output_item.done" ->
                Deltas.update(itemOf(event), event.path("item"));
            case "response.output_text.delta" -> Deltas.append(partOf(event, "content", "output_text"), "text", delta);
            case "response.refusal.delta" -> Deltas.append(partOf(event, "content", "refusal"), "refusal", delta);
            case "response.reasoning_text.delta" ->
                Deltas.append(partOf(event, "content", "reasoning_text"), "text", delta);
            case "response.reasoning_summary_text.delta" ->
                Deltas.append(partOf(event, "summary", "summary_text"), "text", delta);
            case "response.function_call_arguments.delta" -> Deltas.append(itemOf(event), "arguments", delta);
            case "response.custom_tool_call_input.delta" -> Deltas.append(itemOf(event), "input", delta);
            default -> Deltas.update(reply, event.path("response"));
        }
    }

    @Override
    ObjectNode finish() {
        if (reply.path("output").isEmpty()) {
            reply.putArray("output").addAll(items.values());
        }
        return reply;
    }

    private ObjectNode itemOf(ObjectNode event) {
        return items.computeIfAbsent(event.path("output_index").asInt(0), unused -> Json.object());
    }

    private ObjectNode partOf(ObjectNode event, String list, String type) {
        return Deltas.itemAt(
                        Deltas.arrayIn(itemOf(event), list),
                        event.path(list + "_index").asInt(0))
                .put("type", type);
    }
}
