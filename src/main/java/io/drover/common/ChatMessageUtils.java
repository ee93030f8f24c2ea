package io.drover.common;

import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Reads roles and text from messages in Chat's JSON form, which is the form in which conversations are stored. */
public final class ChatMessageUtils {
    private ChatMessageUtils() {}

    public static String roleOf(JsonNode message) {
        return textAt(message, "role");
    }

    /** Returns how many messages at the start of the list make up the system prompt. */
    public static int countLeadingSystemMessages(List<JsonNode> messages) {
        return (int) messages.stream()
                .map(ChatMessageUtils::roleOf)
                .takeWhile(role -> role.equals("system") || role.equals("developer"))
                .count();
    }

    /** Returns a message's text. A part that is not text is represented by its type in brackets. */
    public static String textOf(JsonNode message) {
        JsonNode content = message.path("content");
        return content.isArray()
                ? content.valueStream()
                        .map(part -> part.has("text") ? textAt(part, "text") : "[" + textAt(part, "type") + "]")
                        .collect(Collectors.joining("\n\n"))
                : textAt(message, "content");
    }

    /** Returns the value of a string member, or an empty string if the member is absent or is not a string. */
    public static String textAt(JsonNode node, String name) {
        return node.path(name).isString() ? node.get(name).stringValue() : "";
    }
}
