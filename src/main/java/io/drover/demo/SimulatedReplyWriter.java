package io.drover.demo;

import io.drover.common.Dialect;
import io.drover.dialect.json.Json;
import io.drover.dialect.sse.SseEvent;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a {@link SimulatedReply} in one dialect, as a real provider would. */
interface SimulatedReplyWriter {
    static SimulatedReplyWriter of(Dialect dialect) {
        return switch (dialect) {
            case CHAT -> new SimulatedChatReplyWriter();
            case RESPONSES -> new SimulatedResponsesReplyWriter();
            case MESSAGES -> new SimulatedMessagesReplyWriter();
            case GEMINI -> new SimulatedGeminiReplyWriter();
            case CONVERSE -> throw new IllegalArgumentException("No simulated provider speaks Converse");
        };
    }

    ObjectNode wholeReply(SimulatedReply reply);

    List<SseEvent> streamEvents(SimulatedReply reply, JsonNode request);

    /** Writes the reply to a request to count tokens. The default is OpenAI's format. */
    default ObjectNode tokenCount(SimulatedReply reply) {
        return Json.object().put("object", "response.input_tokens").put("input_tokens", reply.inputTokens());
    }

    /** Writes a list of models. The default is OpenAI's format. */
    default ObjectNode modelList(List<String> names) {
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
