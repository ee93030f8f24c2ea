package io.drover.dialect.converse;

import io.drover.common.ConverseFamily;
import io.drover.common.ConverseFamily.Feature;
import io.drover.conversation.Part;
import io.drover.conversation.TuningParameter;
import io.drover.dialect.codec.DroppedFields;
import io.drover.dialect.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Places the cache points of one request. Bedrock caches only what comes before such a block. */
final class ConverseCachePoints {
    private static final int MAX_POINTS = 4;

    private final ConverseFamily family;
    private final DroppedFields dropped;
    private int points;
    private boolean hasShortPoint;

    ConverseCachePoints(ConverseFamily family, DroppedFields dropped) {
        this.family = family;
        this.dropped = dropped;
    }

    /** Adds a point after the last of {@code blocks}, which was written from {@code part}, if the caller marked that. */
    void addIfMarked(Part part, ArrayNode blocks) {
        List<Part> marked = part instanceof Part.ToolResult result ? result.content() : List.of(part);
        Part.ofType(marked, Part.Text.class).stream()
                .filter(text -> text.cacheControl() != null)
                .findFirst()
                .map(Part.Text::cacheControl)
                .ifPresent(mark -> addMarked(mark, Part.Text.CACHE_CONTROL_FIELD, blocks));
    }

    /** Returns the point that follows the tools, if there is one. Call this first, because the tools begin the prompt. */
    ArrayNode afterTools(TuningParameter.@Nullable Setting mark) {
        ArrayNode point = Json.MAPPER.createArrayNode();
        if (mark != null) {
            addMarked(mark.value(), mark.field(), point);
        }
        return point;
    }

    /** Adds the point that the caller asked for at the end of the history, unless one is there already. */
    void addAfterHistory(TuningParameter.@Nullable Setting mark, ObjectNode request) {
        if (mark != null
                && lastOf(request.path("messages")).path("content") instanceof ArrayNode blocks
                && !lastOf(blocks).has("cachePoint")) {
            addMarked(mark.value(), mark.field(), blocks);
        }
    }

    /**
     * Adds two points if the caller set none. One ends the prefix that conversations share, and the other ends the
     * history.
     */
    void addDefaults(ObjectNode request) {
        if (points > 0) {
            return;
        }
        JsonNode last = lastOf(request.path("messages"));
        addIfAllowed(request.has("system") ? request.path("system") : request.at("/toolConfig/tools"));
        if (Json.text(last, "role").equals("user")) {
            addIfAllowed(last.path("content"));
        }
    }

    /** Keeps, of the points that a Converse caller put in a list, those that the family takes. */
    void refit(JsonNode list, String field) {
        if (list instanceof ArrayNode blocks) {
            List<JsonNode> given = blocks.valueStream().toList();
            blocks.removeAll();
            for (JsonNode block : given) {
                if (block.has("cachePoint")) {
                    addMarked(block.path("cachePoint"), field, blocks);
                } else {
                    blocks.add(block);
                }
            }
        }
    }

    private void addIfAllowed(JsonNode list) {
        if (list instanceof ArrayNode blocks && canFollow(blocks)) {
            add(blocks);
        }
    }

    private void addMarked(JsonNode mark, String field, ArrayNode blocks) {
        if (points == MAX_POINTS || !canFollow(blocks)) {
            dropped.add(field);
            return;
        }
        ObjectNode point = add(blocks);
        boolean asksForLong = Json.text(mark, "ttl").equals("1h");
        // Bedrock refuses a longer lifetime after a shorter one.
        hasShortPoint |= !asksForLong || !family.has(Feature.LONG_CACHE);
        if (!hasShortPoint) {
            point.put("ttl", "1h");
        } else if (asksForLong) {
            dropped.add(field + ".ttl");
        }
    }

    /** Even Claude refuses a point directly after reasoning, or after a document that is not a PDF. */
    private boolean canFollow(ArrayNode blocks) {
        JsonNode last = lastOf(blocks);
        return last.has("text")
                ? family.has(Feature.CACHE_AFTER_TEXT)
                : family.has(Feature.CACHE_AFTER_ANY_BLOCK)
                        && !last.has("reasoningContent")
                        && (!last.has("document")
                                || Json.text(last.path("document"), "format").equals("pdf"));
    }

    private ObjectNode add(ArrayNode blocks) {
        points++;
        return blocks.addObject().putObject("cachePoint").put("type", "default");
    }

    private static JsonNode lastOf(JsonNode list) {
        return list.path(list.size() - 1);
    }
}
