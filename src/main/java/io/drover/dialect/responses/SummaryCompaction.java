package io.drover.dialect.responses;

import io.drover.common.FailureKind;
import io.drover.common.Ids;
import io.drover.conversation.Part;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.json.LazyJsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Compacts a history on a model whose provider has no route for that. The model writes a summary, which travels in a
 * {@code compaction} item, and which later requests give to any model as a user message.
 */
public final class SummaryCompaction {

    /** The type of the item, which is also the issuer in the envelope that holds the summary. */
    public static final String ITEM_TYPE = "compaction";

    /** Older user messages are left to the summary, or a history of long ones would never shrink. */
    private static final int MAX_KEPT_USER_BYTES = 32 * 1024;

    private static final String INSTRUCTION = """
            Stop work on the task, and call no tool. Write a summary that will replace the conversation so far, for a model \
            that must carry on without seeing it. Give the user's goals and constraints, what has been done and decided, \
            the tool results that still matter, with exact names, paths and values, and what remains to be done. \
            Answer with the summary alone.""";

    private static final String PREAMBLE = "The earlier part of this conversation was replaced by this summary:\n\n";

    private SummaryCompaction() {}

    /**
     * Turns a request for compaction into a request for a summary. The tools stay, because the history refers to them.
     *
     * @return the messages that the compacted history keeps word for word
     * @throws CallFailure if the request has no input
     */
    public static List<ObjectNode> toSummaryRequest(LazyJsonObject request, boolean hasTools) {
        JsonNode given = request.get("input");
        ArrayNode input = given instanceof ArrayNode items ? items : Json.MAPPER.createArrayNode();
        if (given.isString()) {
            input.add(userMessage(given.asString()));
        }
        if (input.isEmpty()) {
            throw FailureKind.BAD_REQUEST.because("The request has nothing to compact. Set \"input\".");
        }
        List<ObjectNode> kept = messagesToKeep(input);
        request.retain(
                "model",
                "instructions",
                "tools",
                "reasoning",
                "service_tier",
                "prompt_cache_key",
                "previous_response_id",
                "conversation",
                "prompt");
        request.set("input", input.add(userMessage(INSTRUCTION)));
        request.set("store", BooleanNode.FALSE);
        if (hasTools) {
            request.set("tool_choice", StringNode.valueOf("none"));
        }
        return kept;
    }

    /**
     * Turns the response that holds the summary into the reply of a compaction.
     *
     * @throws CallFailure if the summary is empty or cut short, because the caller would discard its history for it
     */
    public static ObjectNode toReply(JsonNode response, List<ObjectNode> kept) {
        String summary = response.path("output")
                .valueStream()
                .filter(item -> Json.text(item, "type").equals("message"))
                .flatMap(message -> message.path("content").valueStream())
                .map(part -> Json.text(part, "text"))
                .collect(Collectors.joining("\n"));
        if (summary.isBlank() || Json.text(response, "status").equals("incomplete")) {
            throw FailureKind.INEXPRESSIBLE.because("The model wrote no complete summary, so nothing was compacted.");
        }
        ObjectNode reply = Json.object()
                .put("id", newId("resp"))
                .put("object", "response.compaction")
                .put("created_at", Instant.now().getEpochSecond());
        reply.putArray("output")
                .addAll(kept)
                .add(JsonTrees.objectOfType(ITEM_TYPE)
                        .put("id", newId("cmp"))
                        .put(
                                ResponsesCodec.ENCRYPTED_CONTENT_FIELD,
                                ReasoningEnvelope.wrap(List.of(new Part.Reasoning(ITEM_TYPE, summary, "")))));
        return reply.set("usage", response.get("usage"));
    }

    /** Returns the text that stands for an item's {@code encrypted_content}, or empty if Drover did not write that. */
    static Optional<String> textOf(String encryptedContent) {
        return ReasoningEnvelope.unwrap(encryptedContent).stream()
                .findFirst()
                .map(summary -> PREAMBLE + ((Part.Reasoning) summary).text());
    }

    /** Replaces each of Drover's own compaction items by a user message. A provider's items stay. */
    static void expandSummaries(ArrayNode input) {
        for (int i = 0; i < input.size(); i++) {
            int index = i;
            if (Json.text(input.get(i), "type").equals(ITEM_TYPE)) {
                textOf(Json.text(input.get(i), ResponsesCodec.ENCRYPTED_CONTENT_FIELD))
                        .ifPresent(text -> input.set(index, userMessage(text)));
            }
        }
    }

    /** Keeps every system and developer message, and the latest user messages. */
    private static List<ObjectNode> messagesToKeep(ArrayNode input) {
        List<ObjectNode> kept = new ArrayList<>();
        long userBytes = 0;
        for (int i = input.size() - 1; i >= 0; i--) {
            if (input.get(i) instanceof ObjectNode item
                    && Json.text(item, "type").matches("|message")) {
                String role = Json.text(item, "role");
                if (role.equals("user") && userBytes <= MAX_KEPT_USER_BYTES) {
                    userBytes += Json.toBytes(item).length;
                }
                if (role.equals("user") ? userBytes <= MAX_KEPT_USER_BYTES : role.matches("system|developer")) {
                    kept.add(asOutputItem(item));
                }
            }
        }
        Collections.reverse(kept);
        return kept;
    }

    private static ObjectNode asOutputItem(ObjectNode message) {
        JsonNode content = message.path("content");
        return JsonTrees.objectOfType("message")
                .put("id", newId("msg"))
                .put("status", "completed")
                .put("role", Json.text(message, "role"))
                .set("content", content.isArray() ? content : partsOf(Json.text(message, "content")));
    }

    private static ObjectNode userMessage(String text) {
        return JsonTrees.objectOfType("message").put("role", "user").set("content", partsOf(text));
    }

    private static ArrayNode partsOf(String text) {
        return Json.MAPPER
                .createArrayNode()
                .add(JsonTrees.objectOfType("input_text").put("text", text));
    }

    private static String newId(String prefix) {
        return Ids.next(prefix + ReasoningEnvelope.GENERATED_ID_MARKER);
    }
}
