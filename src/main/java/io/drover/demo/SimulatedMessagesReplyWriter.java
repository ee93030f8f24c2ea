package io.drover.demo;

import static io.drover.dialect.json.JsonTrees.objectOfType;

import io.drover.common.Ids;
import io.drover.dialect.json.Json;
import io.drover.dialect.sse.SseEvent;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a simulated reply in Anthropic's Messages dialect. */
final class SimulatedMessagesReplyWriter implements SimulatedReplyWriter {
    @Override
    public ObjectNode wholeReply(SimulatedReply reply) {
        ObjectNode message = message(reply, reply.outputTokens()).put("stop_reason", "end_turn");
        message.putArray("content").add(objectOfType("text").put("text", reply.text()));
        return message;
    }

    @Override
    public List<SseEvent> streamEvents(SimulatedReply reply, JsonNode request) {
        List<ObjectNode> events = new ArrayList<>();
        events.add(objectOfType("message_start").set("message", message(reply, 1)));
        events.add(objectOfType("content_block_start")
                .put("index", 0)
                .set("content_block", objectOfType("text").put("text", "")));
        for (String word : reply.words()) {
            events.add(objectOfType("content_block_delta")
                    .put("index", 0)
                    .set("delta", objectOfType("text_delta").put("text", word)));
        }
        events.add(objectOfType("content_block_stop").put("index", 0));
        events.add(objectOfType("message_delta")
                .set("delta", Json.object().put("stop_reason", "end_turn").putNull("stop_sequence"))
                .set("usage", Json.object().put("output_tokens", reply.outputTokens())));
        events.add(objectOfType("message_stop"));
        return events.stream()
                .map(event -> SseEvent.of(Json.text(event, "type"), Json.toBytes(event)))
                .toList();
    }

    @Override
    public ObjectNode tokenCount(SimulatedReply reply) {
        return Json.object().put("input_tokens", reply.inputTokens());
    }

    @Override
    public ObjectNode modelList(List<String> names) {
        ObjectNode list = Json.object().put("has_more", false);
        ArrayNode data = list.putArray("data");
        names.forEach(
                name -> data.add(objectOfType("model").put("id", name).put("display_name", name + " (simulated)")));
        return list;
    }

    private static ObjectNode message(SimulatedReply reply, long outputTokens) {
        ObjectNode message = objectOfType("message")
                .put("id", Ids.next("msg_simulated_"))
                .put("role", "assistant")
                .put("model", reply.model());
        message.putArray("content");
        message.putNull("stop_reason")
                .putNull("stop_sequence")
                .putObject("usage")
                .put("input_tokens", reply.input().input())
                .put("cache_read_input_tokens", reply.input().cacheRead())
                .put("cache_creation_input_tokens", reply.input().cacheWrite())
                .put("output_tokens", outputTokens);
        return message;
    }
}
