package io.drover.dialect.chat;

import io.drover.dialect.json.JsonCursor;
import java.util.ArrayList;
import java.util.List;

/** Finds the tool calls in a request to the Chat route without building a JSON tree. */
public final class ChatToolCallScanner {
    private ChatToolCallScanner() {}

    /** Returns the id of the first tool call of each turn, under which the turn's reasoning state is stored. A Responses body does not mark its turns, so all of its ids are returned. */
    public static List<String> firstCallIdOfEachTurn(byte[] body) {
        List<String> ids = new ArrayList<>();
        try (JsonCursor json = new JsonCursor(body, 0, body.length)) {
            json.forEachMember(name -> {
                if (name.equals("messages")) {
                    json.forEachItem(() -> json.onMember("tool_calls", () -> addFirstCallId(json, ids)));
                } else if (name.equals("input")) {
                    json.forEachItem(() -> json.onMember("call_id", () -> ids.add(json.text())));
                }
            });
        }
        return ids.stream().distinct().toList();
    }

    private static void addFirstCallId(JsonCursor json, List<String> ids) {
        int known = ids.size();
        json.forEachItem(() -> json.onMember("id", () -> {
            if (ids.size() == known) {
                ids.add(json.text());
            }
        }));
    }
}
