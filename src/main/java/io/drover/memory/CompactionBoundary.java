package io.drover.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.ChatMessages;
import io.drover.conversation.Usage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Where a conversation is parted into what is summarised and what stays as it is. */
final class CompactionBoundary {
    private static final int TOKENS_PER_MEDIA_ITEM = 1500;

    private CompactionBoundary() {}

    static long tokensOf(JsonNode message) {
        long media = message.path("content")
                .valueStream()
                .filter(part -> !part.has("text"))
                .count();
        return Usage.estimateTokens(ConversationCompactor.inWords(message).getBytes(UTF_8).length)
                + media * TOKENS_PER_MEDIA_ITEM;
    }

    /** How many of the first {@code turns} to summarise: all but about {@code keep} tokens, but not much more than {@code most}. The last message always stays, and no tool call is parted from its result. Zero if that leaves nothing. */
    static int of(List<JsonNode> turns, long keep, long most) {
        int[] answeredAt = answeredAt(turns);
        long left = turns.stream().mapToLong(CompactionBoundary::tokensOf).sum();
        long taken = 0;
        int openUntil = -1;
        int cut = 0;
        for (int i = 0; i < turns.size(); i++) {
            JsonNode message = turns.get(i);
            if (i > openUntil && !ChatMessages.roleOf(message).equals("tool")) {
                if (cut > 0 && taken > most) {
                    break;
                }
                cut = i;
                // The model's answer reads best with its question before it.
                if (left <= keep && ChatMessages.roleOf(message).equals("user")) {
                    break;
                }
            }
            openUntil = Math.max(openUntil, answeredAt[i]);
            long tokens = tokensOf(message);
            left -= tokens;
            taken += tokens;
        }
        return cut;
    }

    /** For each message, the place of the last result that its calls wait for; its own place if there is none. */
    private static int[] answeredAt(List<JsonNode> turns) {
        int[] answeredAt = new int[turns.size()];
        // Some servers use the same id in every turn, so the nearest result is the one.
        Map<String, Integer> nearest = new HashMap<>();
        boolean userSpeaksLater = false;
        for (int i = turns.size() - 1; i >= 0; i--) {
            JsonNode message = turns.get(i);
            answeredAt[i] = i;
            // A missing result may be in the request that is being made, unless the user has spoken since.
            int ifMissing = userSpeaksLater ? i : turns.size();
            for (JsonNode call : message.path("tool_calls")) {
                answeredAt[i] =
                        Math.max(answeredAt[i], nearest.getOrDefault(ChatMessages.textAt(call, "id"), ifMissing));
            }
            if (ChatMessages.roleOf(message).equals("tool")) {
                nearest.put(ChatMessages.textAt(message, "tool_call_id"), i);
            }
            userSpeaksLater |= ChatMessages.roleOf(message).equals("user");
        }
        return answeredAt;
    }
}
