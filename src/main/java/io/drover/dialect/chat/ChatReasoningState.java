package io.drover.dialect.chat;

import io.drover.conversation.Part;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Returns reasoning to a Chat server in the form in which that server sent it. The state of a reasoning part is one of:
 *
 * <ul>
 *   <li>the name of the field that the text came in, or {@link #THINKING_PART};
 *   <li>a JSON array of {@link ReasoningDetails};
 *   <li>the JSON object that came with a tool call as {@link ChatCodec#CALL_STATE_FIELD}.
 * </ul>
 */
final class ChatReasoningState {
    static final String SHORT_FIELD = "reasoning";

    /** The type of the content part in which Mistral sends reasoning. Mistral refuses both reasoning fields. */
    static final String THINKING_PART = "thinking";

    private ChatReasoningState() {}

    /** Adds a turn's reasoning to its assistant message, which must already have its content and its tool calls. */
    static void write(ObjectNode message, List<Part.Reasoning> reasoningParts) {
        ReasoningDetails details = new ReasoningDetails();
        StringBuilder thinking = new StringBuilder();
        for (Part.Reasoning reasoning : reasoningParts) {
            String state = reasoning.state();
            if (state.startsWith("[")) {
                JsonTrees.objectsIn(JsonTrees.parseOrMissing(state)).forEach(details::add);
            } else if (state.startsWith("{")) {
                writeCallState(message, JsonTrees.parseOrMissing(state));
            } else if (state.equals(THINKING_PART)) {
                thinking.append(reasoning.text());
            } else {
                String field = state.equals(SHORT_FIELD) ? SHORT_FIELD : ChatCodec.REASONING_FIELD;
                message.put(field, Json.text(message, field) + reasoning.text());
            }
        }
        JsonTrees.setUnlessEmpty(message, ReasoningDetails.FIELD, details.take());
        if (!thinking.isEmpty()) {
            writeThinkingPart(message, thinking.toString());
        }
    }

    /** Gemini signs only the first tool call of a turn. */
    private static void writeCallState(ObjectNode message, JsonNode state) {
        if (state.isObject() && message.path("tool_calls").path(0) instanceof ObjectNode first) {
            first.putIfAbsent(ChatCodec.CALL_STATE_FIELD, state);
        }
    }

    private static void writeThinkingPart(ObjectNode message, String thinking) {
        String text = Json.text(message, "content");
        ArrayNode content = message.putArray("content");
        content.addObject().put("type", THINKING_PART).putArray(THINKING_PART).add(textPart(thinking));
        if (!text.isEmpty()) {
            content.add(textPart(text));
        }
    }

    private static ObjectNode textPart(String text) {
        return JsonTrees.objectOfType("text").put("text", text);
    }
}
