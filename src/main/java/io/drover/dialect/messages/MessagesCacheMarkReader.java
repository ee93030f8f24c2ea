package io.drover.dialect.messages;

import io.drover.conversation.Part;
import io.drover.conversation.TuningParameter;
import io.drover.dialect.codec.CacheMarks;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.RequestFieldReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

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
        List<Part> marked = new ArrayList<>(parts);
        return CacheMarks.markLast(marked, block.object(FIELD).takeAll()) ? marked : readForHistory(block, parts);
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
}
