package io.drover.dialect.codec;

import io.drover.conversation.Part;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Puts a caller's cache marks on parts. In the neutral model, only text holds a mark. */
public final class CacheMarks {
    private CacheMarks() {}

    /** Marks the last part if it is text, or a tool result that ends in text, and returns whether it did. */
    public static boolean markLast(List<Part> parts, JsonNode mark) {
        int index = parts.size() - 1;
        Part last = parts.isEmpty() ? null : parts.get(index);
        if (last instanceof Part.Text text && !text.text().isBlank()) {
            parts.set(index, new Part.Text(text.text(), mark));
            return true;
        }
        if (last instanceof Part.ToolResult result) {
            List<Part> content = new ArrayList<>(result.content());
            parts.set(index, new Part.ToolResult(result.callId(), content, result.error()));
            return markLast(content, mark);
        }
        return false;
    }
}
