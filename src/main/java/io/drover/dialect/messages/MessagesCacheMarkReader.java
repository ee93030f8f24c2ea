package io.drover.dialect.messages;

import io.drover.conversation.Part;
import io.drover.conversation.TuningParameter;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.RequestFieldReader;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reads a request's {@code cache_control} marks, if the target can use them. In the neutral model only text holds a mark,
 * so a mark on anything else moves to the end of the tools or of the history.
 */
final class MessagesCacheMarkReader {
    private static final String FIELD = "cache_control";

    private final ConversationBuilder builder;

    MessagesCacheMarkReader(ConversationBuilder builder) {
        this.builder = builder;
    }

    /** Returns the parts that were read from {@code block}, with the block's mark on the last of them. */
    List<Part> readOnBlock(RequestFieldReader block, List<Part> parts) {
        if (!isMarked(block)) {
            return parts;
        }
        List<Part> marked = withMark(parts, block.object(FIELD).takeAll());
        return marked == null ? readForHistory(block, parts) : marked;
    }

    /** Reads the mark of {@code holder} as one for the end of the history, and returns the parts unchanged. */
    List<Part> readForHistory(RequestFieldReader holder, List<Part> parts) {
        read(holder, TuningParameter.HISTORY_CACHE_MARK);
        return parts;
    }

    void readOnRequest(RequestFieldReader request) {
        read(request, TuningParameter.HISTORY_CACHE_MARK);
    }

    void readOnTool(RequestFieldReader tool) {
        read(tool, TuningParameter.TOOLS_CACHE_MARK);
    }

    private void read(RequestFieldReader holder, TuningParameter parameter) {
        if (isMarked(holder)) {
            builder.readParameters(holder, Map.of(FIELD, parameter));
        }
    }

    private boolean isMarked(RequestFieldReader holder) {
        return builder.wantsCacheMarks() && holder.has(FIELD);
    }

    /** Returns null unless the parts end in text, or in a tool result that does. */
    private static @Nullable List<Part> withMark(List<Part> parts, JsonNode mark) {
        Part last = parts.isEmpty() ? null : parts.get(parts.size() - 1);
        Part marked = null;
        if (last instanceof Part.Text text && !text.text().isBlank()) {
            marked = new Part.Text(text.text(), mark);
        } else if (last instanceof Part.ToolResult result) {
            List<Part> content = withMark(result.content(), mark);
            marked = content == null ? null : new Part.ToolResult(result.callId(), content, result.error());
        }
        return marked == null
                ? null
                : Stream.concat(parts.stream().limit(parts.size() - 1L), Stream.of(marked))
                        .toList();
    }
}
