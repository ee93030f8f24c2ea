package io.drover.demo;

import io.drover.common.Ids;
import io.drover.dialect.json.Json;
import io.drover.dialect.sse.SseEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a simulated reply in OpenAI's Responses dialect. */
final class SimulatedResponsesReplyWriter implements SimulatedReplyWriter {
    private final String id = Ids.next("resp_simulated_");
    private final String itemId = Ids.next("msg_simulated_");
    private final long created = Instant.now().getEpochSecond();

    @Override
    public ObjectNode wholeReply(SimulatedReply reply) {
        ObjectNode response = response(reply, "completed");
        response.putArray("output").add(finishedItem(reply));
        ObjectNode usage = response.putObject("usage")
                .put("input_tokens", reply.inputTokens())
                .put("output_tokens", reply.outputTokens())
                .put("total_tokens", reply.totalTokens());
        usage.putObject("input_tokens_details").put("cached_tokens", 0);
        usage.putObject("output_tokens_details").put("reasoning_tokens", 0);
        return response;
    }

    @Override
    public List<SseEvent> streamEvents(SimulatedReply reply, JsonNode request) {
        List<ObjectNode> events = new ArrayList<>();
        events.add(event("created").set("response", response(reply, "in_progress")));
        events.add(event("in_progress").set("response", response(reply, "in_progress")));
        events.add(event("output_item.added").put("output_index", 0).set("item", item("in_progress")));
        events.add(contentPartEvent("content_part.added").set("part", part("")));
        reply.words()
                .forEach(
                        word -> events.add(contentPartEvent("output_text.delta").put("delta", word)));
        events.add(contentPartEvent("output_text.done").put("text", reply.text()));
        events.add(contentPartEvent("content_part.done").set("part", part(reply.text())));
        events.add(event("output_item.done").put("output_index", 0).set("item", finishedItem(reply)));
        events.add(event("completed").set("response", wholeReply(reply)));
        return IntStream.range(0, events.size())
                .mapToObj(i -> events.get(i).put("sequence_number", i))
                .map(event -> SseEvent.of(Json.text(event, "type"), Json.toBytes(event)))
                .toList();
    }

    private ObjectNode response(SimulatedReply reply, String status) {
        ObjectNode response = Json.object()
                .put("id", id)
                .put("object", "response")
                .put("created_at", created)
                .put("status", status)
                .put("model", reply.model())
                // The simulated providers keep nothing, so Drover keeps the response.
                .put("store", false)
                .putNull("error")
                .putNull("incomplete_details");
        response.putArray("output");
        return response;
    }

    private ObjectNode item(String status) {
        ObjectNode item = Json.object()
                .put("id", itemId)
                .put("type", "message")
                .put("status", status)
                .put("role", "assistant");
        item.putArray("content");
        return item;
    }

    private ObjectNode finishedItem(SimulatedReply reply) {
        ObjectNode item = item("completed");
        item.putArray("content").add(part(reply.text()));
        return item;
    }

    private ObjectNode contentPartEvent(String type) {
        return event(type).put("item_id", itemId).put("output_index", 0).put("content_index", 0);
    }

    private static ObjectNode part(String text) {
        ObjectNode part = Json.object().put("type", "output_text").put("text", text);
        part.putArray("annotations");
        return part;
    }

    private static ObjectNode event(String type) {
        return Json.object().put("type", "response." + type);
    }
}
