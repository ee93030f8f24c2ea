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

    static long estimateTokens(JsonNode message) {
        long mediaItems = message.path("content")
                .valueStream()
                .filter(part -> !part.has("text"))
                .count();
        return Usage.estimateTokens(ConversationCompactor.toTranscript(message).getBytes(UTF_8).length)
                + mediaItems * TOKENS_PER_MEDIA_ITEM;
    }

    /** How many of the first {@code turns} to summarise: all but about {@code keep} tokens, but not much more than {@code most}. The last message always stays, and no tool call is parted from its result. Zero if that leaves nothing. */
    static int countMessagesToSummarize(List<JsonNode> turns, long tokensToKeep, long maxTokensToSummarize) {
        int[] lastResultIndexes = lastResultIndexes(turns);
        long remainingTokens =
                turns.stream().mapToLong(CompactionBoundary::estimateTokens).sum();
        long summarizedTokens = 0;
        int lastPendingResultIndex = -1;
        int boundary = 0;
        for (int i = 0; i < turns.size(); i++) {
            JsonNode message = turns.get(i);
            if (i > lastPendingResultIndex && !ChatMessages.roleOf(message).equals("tool")) {
                if (boundary > 0 && summarizedTokens > maxTokensToSummarize) {
                    break;
                }
                boundary = i;
                // The model's answer reads best with its question before it.
                if (remainingTokens <= tokensToKeep
                        && ChatMessages.roleOf(message).equals("user")) {
                    break;
                }
            }
            lastPendingResultIndex = Math.max(lastPendingResultIndex, lastResultIndexes[i]);
            long tokens = estimateTokens(message);
            remainingTokens -= tokens;
            summarizedTokens += tokens;
        }
        return boundary;
    }

    /** For each message, the place of the last result that its calls wait for; its own place if there is none. */
    private static int[] lastResultIndexes(List<JsonNode> turns) {
        int[] lastResultIndexes = new int[turns.size()];
        // Some servers use the same id in every turn, so the nearest result is the one.
        Map<String, Integer> nearestResultIndexById = new HashMap<>();
        boolean userSpeaksLater = false;
        for (int i = turns.size() - 1; i >= 0; i--) {
            JsonNode message = turns.get(i);
            lastResultIndexes[i] = i;
            // A missing result may be in the request that is being made, unless the user has spoken since.
            int indexIfMissing = userSpeaksLater ? i : turns.size();
            for (JsonNode call : message.path("tool_calls")) {
                lastResultIndexes[i] = Math.max(
                        lastResultIndexes[i],
                        nearestResultIndexById.getOrDefault(ChatMessages.textAt(call, "id"), indexIfMissing));
            }
            if (ChatMessages.roleOf(message).equals("tool")) {
                nearestResultIndexById.put(ChatMessages.textAt(message, "tool_call_id"), i);
            }
            userSpeaksLater |= ChatMessages.roleOf(message).equals("user");
        }
        return lastResultIndexes;
    }
}
