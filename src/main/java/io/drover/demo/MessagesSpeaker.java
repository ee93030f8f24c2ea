package io.drover.demo;

import io.drover.conversation.Ids;
import io.drover.dialect.Json;
import io.drover.dialect.sse.SseEvent;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

final class MessagesSpeaker implements Speaker {
    @Override
    public ObjectNode whole(Script script) {
        ObjectNode message = message(script, script.outputTokens()).put("stop_reason", "end_turn");
        message.putArray("content").add(typed("text").put("text", script.text()));
        return message;
    }

    @Override
    public List<SseEvent> stream(Script script, JsonNode request) {
        List<ObjectNode> events = new ArrayList<>();
        events.add(typed("message_start").set("message", message(script, 1)));
        events.add(typed("content_block_start")
                .put("index", 0)
                .set("content_block", typed("text").put("text", "")));
        for (String word : script.words()) {
            events.add(typed("content_block_delta")
                    .put("index", 0)
                    .set("delta", typed("text_delta").put("text", word)));
        }
        events.add(typed("content_block_stop").put("index", 0));
        events.add(typed("message_delta")
                .set("delta", Json.object().put("stop_reason", "end_turn").putNull("stop_sequence"))
                .set("usage", Json.object().put("output_tokens", script.outputTokens())));
        events.add(typed("message_stop"));
        return events.stream()
                .map(event -> SseEvent.of(Json.text(event, "type"), Json.bytes(event)))
                .toList();
    }

    @Override
    public ObjectNode count(Script script) {
        return Json.object().put("input_tokens", script.inputTokens());
    }

    @Override
    public ObjectNode models(List<String> names) {
        ObjectNode list = Json.object().put("has_more", false);
        ArrayNode data = list.putArray("data");
        names.forEach(name -> data.add(typed("model").put("id", name).put("display_name", name + " (simulated)")));
        return list;
    }

    private static ObjectNode message(Script script, long outputTokens) {
        ObjectNode message = typed("message")
                .put("id", Ids.next("msg_simulated_"))
                .put("role", "assistant")
                .put("model", script.model());
        message.putArray("content");
        message.putNull("stop_reason")
                .putNull("stop_sequence")
                .putObject("usage")
                .put("input_tokens", script.inputTokens())
                .put("output_tokens", outputTokens);
        return message;
    }

    private static ObjectNode typed(String type) {
        return Json.object().put("type", type);
    }
}
