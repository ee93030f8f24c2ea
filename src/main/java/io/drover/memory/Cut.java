package io.drover.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.conversation.ChatForm;
import io.drover.conversation.Usage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Where a conversation is parted into what is summarised and what stays as it is. */
final class Cut {
    private static final int TOKENS_PER_MEDIA_ITEM = 1500;

    private Cut() {}

    static long tokensOf(JsonNode message) {
        long media = message.path("content")
                .valueStream()
                .filter(part -> !part.has("text"))
                .count();
        return Usage.estimateTokens(Compaction.inWords(message).getBytes(UTF_8).length) + media * TOKENS_PER_MEDIA_ITEM;
    }

    /** How many of the first {@code turns} to summarise: all but about {@code keep} tokens, but not much more than {@code most}. The last message always stays, and no tool call is parted from its result. Zero if that leaves nothing. */
    static int of(List<JsonNode> turns, long keep, long most) {
        Map<String, Integer> answeredAt = new HashMap<>();
        for (int i = 0; i < turns.size(); i++) {
            answeredAt.put(ChatForm.textAt(turns.get(i), "tool_call_id"), i);
        }
        long left = turns.stream().mapToLong(Cut::tokensOf).sum();
        long taken = 0;
        int openUntil = -1;
        int cut = 0;
        for (int i = 0; i < turns.size(); i++) {
            JsonNode message = turns.get(i);
            if (i > openUntil && !ChatForm.roleOf(message).equals("tool")) {
                if (cut > 0 && taken > most) {
                    break;
                }
                cut = i;
                // The model's answer reads best with its question before it.
                if (left <= keep && ChatForm.roleOf(message).equals("user")) {
                    break;
                }
            }
            for (JsonNode call : message.path("tool_calls")) {
                openUntil = Math.max(openUntil, nextResult(turns, i, ChatForm.textAt(call, "id"), answeredAt));
            }
            long tokens = tokensOf(message);
            left -= tokens;
            taken += tokens;
        }
        return cut;
    }

    /** Some servers use the same id in every turn, so the nearest result is the one. */
    private static int nextResult(List<JsonNode> turns, int from, String id, Map<String, Integer> lastAt) {
        for (int i = from + 1; i <= lastAt.getOrDefault(id, -1); i++) {
            if (ChatForm.textAt(turns.get(i), "tool_call_id").equals(id)) {
                return i;
            }
        }
        // Its result may be in the request that is being made, unless the user has spoken since.
        return turns.subList(from, turns.size()).stream()
                        .anyMatch(later -> ChatForm.roleOf(later).equals("user"))
                ? from
                : turns.size();
    }
}
