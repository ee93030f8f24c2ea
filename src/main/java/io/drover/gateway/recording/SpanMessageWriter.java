package io.drover.gateway.recording;

import io.drover.conversation.Part;
import io.drover.conversation.Turn;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the value of one attribute in the JSON form of the GenAI conventions, until its room is used up. */
final class SpanMessageWriter {
    /** About what the names and punctuation of a part or a message take. */
    private static final int STRUCTURE_CHARS = 40;

    private static final String CUT_MARK = "…";

    private int charsLeft;
    private boolean truncated;

    SpanMessageWriter(int maxChars) {
        this.charsLeft = maxChars;
    }

    boolean isTruncated() {
        return truncated;
    }

    /** Writes the newest turns that fit, in their order. Each tool result is a message with the role {@code tool}. */
    ArrayNode messages(List<Turn> turns) {
        ArrayNode messages = Json.MAPPER.createArrayNode();
        for (int i = turns.size() - 1; i >= 0 && takeStructure(); i--) {
            Turn turn = turns.get(i);
            List<Part> others = turn.parts().stream()
                    .filter(part -> !(part instanceof Part.ToolResult))
                    .toList();
            if (!others.isEmpty()) {
                messages.insert(0, message(turn.role().name().toLowerCase(Locale.ROOT), others));
            }
            List<Part.ToolResult> results = turn.partsOfType(Part.ToolResult.class);
            for (int j = results.size() - 1; j >= 0 && takeStructure(); j--) {
                messages.insert(0, message("tool", List.of(results.get(j))));
            }
        }
        return messages;
    }

    ObjectNode message(String role, List<Part> parts) {
        return Json.object().put("role", role).set("parts", parts(parts));
    }

    ArrayNode parts(List<Part> parts) {
        ArrayNode written = Json.MAPPER.createArrayNode();
        for (int i = 0; i < parts.size() && takeStructure(); i++) {
            written.add(part(parts.get(i)));
        }
        return written;
    }

    private ObjectNode part(Part part) {
        if (part instanceof Part.Text text) {
            return JsonTrees.objectOfType("text").put("content", take(text.text()));
        }
        if (part instanceof Part.Reasoning reasoning) {
            return JsonTrees.objectOfType("reasoning").put("content", take(reasoning.text()));
        }
        if (part instanceof Part.ToolCall call) {
            ObjectNode written = JsonTrees.objectOfType("tool_call")
                    .put("id", take(call.id()))
                    .put("name", take(call.name().local()));
            String arguments = take(call.arguments());
            JsonNode parsed = JsonTrees.parseOrMissing(arguments);
            return parsed.isObject() ? written.set("arguments", parsed) : written.put("arguments", arguments);
        }
        if (part instanceof Part.ToolResult result) {
            return JsonTrees.objectOfType("tool_call_response")
                    .put("id", take(result.callId()))
                    .put("response", take(Part.textOf(result.content())));
        }
        // The bytes of inline media would fill the span, and a part of them is of no use.
        Part.Media media = (Part.Media) part;
        return media.url().isEmpty()
                ? JsonTrees.objectOfType("text")
                        .put("content", "[" + media.modality().label() + "]")
                : JsonTrees.objectOfType("uri")
                        .put("modality", media.modality().label())
                        .put("uri", take(media.url()));
    }

    private boolean takeStructure() {
        boolean fits = charsLeft >= STRUCTURE_CHARS;
        charsLeft = fits ? charsLeft - STRUCTURE_CHARS : 0;
        truncated |= !fits;
        return fits;
    }

    private String take(String text) {
        if (text.length() <= charsLeft) {
            charsLeft -= text.length();
            return text;
        }
        int end = charsLeft > 0 && Character.isHighSurrogate(text.charAt(charsLeft - 1)) ? charsLeft - 1 : charsLeft;
        charsLeft = 0;
        truncated = true;
        return text.substring(0, end) + CUT_MARK;
    }
}
