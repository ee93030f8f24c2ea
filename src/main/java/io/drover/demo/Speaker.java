package io.drover.demo;

import io.drover.conversation.Dialect;
import io.drover.dialect.Json;
import io.drover.dialect.sse.SseEvent;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Puts a {@link Script} into one dialect, as a real provider would write it. */
interface Speaker {
    static Speaker of(Dialect dialect) {
        return switch (dialect) {
            case CHAT -> new ChatSpeaker();
            case RESPONSES -> new ResponsesSpeaker();
            case MESSAGES -> new MessagesSpeaker();
            case GEMINI -> new GeminiSpeaker();
        };
    }

    ObjectNode whole(Script script);

    List<SseEvent> stream(Script script, JsonNode request);

    /** In OpenAI's shape, unless the dialect has another. */
    default ObjectNode count(Script script) {
        return Json.object().put("object", "response.input_tokens").put("input_tokens", script.inputTokens());
    }

    /** In OpenAI's shape, unless the dialect has another. */
    default ObjectNode models(List<String> names) {
        ObjectNode list = Json.object().put("object", "list");
        ArrayNode data = list.putArray("data");
        names.forEach(name -> data.addObject()
                .put("id", name)
                .put("object", "model")
                .put("created", 0)
                .put("owned_by", "simulated"));
        return list;
    }
}
