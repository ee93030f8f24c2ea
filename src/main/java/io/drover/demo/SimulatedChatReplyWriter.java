package io.drover.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.Ids;
import io.drover.dialect.json.Json;
import io.drover.dialect.sse.SseEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a simulated reply in OpenAI's Chat Completions dialect. */
final class SimulatedChatReplyWriter implements SimulatedReplyWriter {
    private final String id = Ids.next("chatcmpl-simulated-");
    private final long created = Instant.now().getEpochSecond();

    @Override
    public ObjectNode wholeReply(SimulatedReply simulatedReply) {
        ObjectNode reply = baseObject("chat.completion", simulatedReply);
        reply.putArray("choices")
                .addObject()
                .put("index", 0)
                .put("finish_reason", "stop")
                .putObject("message")
                .put("role", "assistant")
                .put("content", simulatedReply.text())
                .putNull("refusal");
        return reply.set("usage", usage(simulatedReply));
    }

    @Override
    public List<SseEvent> streamEvents(SimulatedReply simulatedReply, JsonNode request) {
        List<SseEvent> events = new ArrayList<>();
        events.add(chunk(simulatedReply, Json.object().put("role", "assistant").put("content", ""), null));
        simulatedReply
                .words()
                .forEach(word -> events.add(chunk(simulatedReply, Json.object().put("content", word), null)));
        events.add(chunk(simulatedReply, Json.object(), "stop"));
        if (request.path("stream_options").path("include_usage").booleanValue(false)) {
            ObjectNode last = baseObject("chat.completion.chunk", simulatedReply);
            last.putArray("choices");
            events.add(SseEvent.of("", Json.toBytes(last.set("usage", usage(simulatedReply)))));
        }
        events.add(SseEvent.of("", "[DONE]".getBytes(UTF_8)));
        return events;
    }

    private SseEvent chunk(SimulatedReply simulatedReply, ObjectNode delta, @Nullable String finishReason) {
        ObjectNode chunk = baseObject("chat.completion.chunk", simulatedReply);
        chunk.putArray("choices")
                .addObject()
                .put("index", 0)
                .set("delta", delta)
                .put("finish_reason", finishReason);
        return SseEvent.of("", Json.toBytes(chunk));
    }

    private ObjectNode baseObject(String object, SimulatedReply simulatedReply) {
        return Json.object()
                .put("id", id)
                .put("object", object)
                .put("created", created)
                .put("model", simulatedReply.model());
    }

    private static ObjectNode usage(SimulatedReply simulatedReply) {
        return Json.object()
                .put("prompt_tokens", simulatedReply.inputTokens())
                .put("completion_tokens", simulatedReply.outputTokens())
                .put("total_tokens", simulatedReply.totalTokens());
    }
}
