package io.drover.dialect.chat;

import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Collects the {@code reasoning_details} of OpenRouter and similar servers. A stream sends the text of one detail in
 * many fragments and its signature last, and the server accepts the detail back only in one piece.
 */
final class ReasoningDetails {
    static final String FIELD = "reasoning_details";

    private static final int OVERHEAD_BYTES_PER_MEMBER = 100;

    private final StringBuilder openText = new StringBuilder();
    private ArrayNode details = Json.MAPPER.createArrayNode();
    private @Nullable ObjectNode open;
    private long detailBytes;

    /** Returns the readable reasoning in a detail, which is empty if the detail is encrypted. */
    static String textOf(JsonNode detail) {
        return Json.text(detail, textFieldOf(detail));
    }

    void add(ObjectNode fragment) {
        ObjectNode detail = open;
        if (detail == null || !continues(detail, fragment)) {
            closeDetail();
            detail = details.addObject();
            open = detail;
        }
        for (var member : fragment.properties()) {
            if (Json.text(detail, member.getKey()).isEmpty()) {
                detail.set(member.getKey(), member.getValue());
            }
        }
        openText.append(textOf(fragment));
    }

    boolean isEmpty() {
        return details.isEmpty();
    }

    /** Removes and returns the details that have been added. */
    ArrayNode take() {
        closeDetail();
        ArrayNode taken = details;
        details = Json.MAPPER.createArrayNode();
        detailBytes = 0;
        return taken;
    }

    long retainedBytes() {
        return detailBytes + 2L * openText.capacity();
    }

    /** An index alone does not identify a detail, because some servers give every detail the index zero. */
    private static boolean continues(JsonNode detail, JsonNode fragment) {
        return Json.text(detail, "signature").isEmpty()
                && Json.text(detail, "data").isEmpty()
                && detail.path("type").equals(fragment.path("type"))
                && detail.path("index").equals(fragment.path("index"));
    }

    private void closeDetail() {
        if (open != null) {
            JsonTrees.putUnlessEmpty(open, textFieldOf(open), openText.toString());
            detailBytes += (long) OVERHEAD_BYTES_PER_MEMBER * (open.size() + 1)
                    + 2L * open.toString().length();
            openText.setLength(0);
            open = null;
        }
    }

    private static String textFieldOf(JsonNode detail) {
        return Json.text(detail, "type").equals("reasoning.summary") ? "summary" : "text";
    }
}
