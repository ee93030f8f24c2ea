package io.drover.memory;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * A conversation as it was read from the database.
 *
 * @param generation an id that changes whenever the conversation is replaced
 * @param messages the messages in Chat form. Those that the summary stands for are left out, unless all were asked for.
 * @param bytes the size of all the messages, including those that are left out
 */
public record StoredConversation(
        String generation,
        Instant updatedAt,
        List<JsonNode> messages,
        long bytes,
        @Nullable Summary summary) {
    /** A text that stands for the messages from index {@code from} up to, and not including, {@code to}. */
    public record Summary(String text, int from, int to) {}

    /** Returns what a model is sent: the system prompt, the summary, and the messages after the summary. */
    public List<JsonNode> context() {
        List<JsonNode> context = new ArrayList<>(messages);
        if (summary != null) {
            context.add(
                    summary.from(),
                    JsonNodeFactory.instance
                            .objectNode()
                            .put("role", "user")
                            .put("content", "This is a summary of our conversation so far:\n\n" + summary.text()));
        }
        return context;
    }

    /** Returns this conversation with a summary that covers more messages, and without those messages. */
    StoredConversation withSummary(Summary next) {
        int alreadySummarized = summary == null ? 0 : summary.to() - summary.from();
        List<JsonNode> remaining = new ArrayList<>(messages);
        remaining.subList(next.from(), next.to() - alreadySummarized).clear();
        return new StoredConversation(generation, updatedAt, remaining, bytes, next);
    }
}
