package io.drover.common;

import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Questions about messages in Chat's form, in which conversations are stored. */
public final class ChatMessages {
    private ChatMessages() {}

    public static String roleOf(JsonNode message) {
        return textAt(message, "role");
    }

    /** How many of the first messages are the system prompt. */
    public static int countLeadingSystemMessages(List<JsonNode> messages) {
        return (int) messages.stream()
                .map(ChatMessages::roleOf)
                .takeWhile(role -> role.equals("system") || role.equals("developer"))
                .count();
    }

    /** A part that is not text is shown by its type. */
    public static String textOf(JsonNode message) {
        JsonNode content = message.path("content");
        return content.isArray()
                ? content.valueStream()
                        .map(part -> part.has("text") ? textAt(part, "text") : "[" + textAt(part, "type") + "]")
                        .collect(Collectors.joining("\n\n"))
                : textAt(message, "content");
    }

    /** Empty unless the member is a string. */
    public static String textAt(JsonNode node, String name) {
        return node.path(name).isString() ? node.get(name).stringValue() : "";
    }
}
