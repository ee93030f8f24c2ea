package io.drover.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.conversation.Ids;
import io.drover.dialect.Json;
import io.drover.dialect.sse.SseEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

final class ChatSpeaker implements Speaker {
    private final String id = Ids.next("chatcmpl-simulated-");
    private final long created = Instant.now().getEpochSecond();

    @Override
    public ObjectNode whole(Script script) {
        ObjectNode reply = head("chat.completion", script);
        reply.putArray("choices")
                .addObject()
                .put("index", 0)
                .put("finish_reason", "stop")
                .putObject("message")
                .put("role", "assistant")
                .put("content", script.text())
                .putNull("refusal");
        return reply.set("usage", usage(script));
    }

    @Override
    public List<SseEvent> stream(Script script, JsonNode request) {
        List<SseEvent> events = new ArrayList<>();
        events.add(chunk(script, Json.object().put("role", "assistant").put("content", ""), null));
        script.words().forEach(word -> events.add(chunk(script, Json.object().put("content", word), null)));
        events.add(chunk(script, Json.object(), "stop"));
        if (request.path("stream_options").path("include_usage").booleanValue(false)) {
            ObjectNode last = head("chat.completion.chunk", script);
            last.putArray("choices");
            events.add(SseEvent.of("", Json.bytes(last.set("usage", usage(script)))));
        }
        events.add(SseEvent.of("", "[DONE]".getBytes(UTF_8)));
        return events;
    }

    private SseEvent chunk(Script script, ObjectNode delta, @Nullable String finishReason) {
        ObjectNode chunk = head("chat.completion.chunk", script);
        chunk.putArray("choices")
                .addObject()
                .put("index", 0)
                .set("delta", delta)
                .put("finish_reason", finishReason);
        return SseEvent.of("", Json.bytes(chunk));
    }

    private ObjectNode head(String object, Script script) {
        return Json.object()
                .put("id", id)
                .put("object", object)
                .put("created", created)
                .put("model", script.model());
    }

    private static ObjectNode usage(Script script) {
        return Json.object()
                .put("prompt_tokens", script.inputTokens())
                .put("completion_tokens", script.outputTokens())
                .put("total_tokens", script.totalTokens());
    }
}
