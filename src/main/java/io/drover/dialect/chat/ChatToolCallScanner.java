package io.drover.dialect.chat;

import io.drover.dialect.json.JsonCursor;
import java.util.ArrayList;
import java.util.List;

/** Finds the tool calls in a Chat request without building a JSON tree. */
public final class ChatToolCallScanner {
    private ChatToolCallScanner() {}

    /** Returns the id of the first tool call of each turn. The turn's reasoning state is stored under that id. */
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
