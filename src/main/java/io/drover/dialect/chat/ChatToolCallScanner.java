package io.drover.dialect.chat;

import io.drover.dialect.json.JsonCursor;
import java.util.ArrayList;
import java.util.List;

/** Finds the tool calls in a Chat request, with no tree. */
public final class ChatToolCallScanner {
    private ChatToolCallScanner() {}

    /** The id of each turn's first call, under which its reasoning is kept. */
    public static List<String> firstCallIdOfEachTurn(byte[] body) {
        List<String> ids = new ArrayList<>();
        try (JsonCursor json = new JsonCursor(body, 0, body.length)) {
            json.onMember(
                    "messages",
                    () -> json.forEachItem(() -> json.onMember("tool_calls", () -> {
                        int known = ids.size();
                        json.forEachItem(() -> json.onMember("id", () -> {
                            if (ids.size() == known) {
                                ids.add(json.text());
                            }
                        }));
                    })));
        }
        return ids;
    }
}
