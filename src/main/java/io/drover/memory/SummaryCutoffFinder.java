package io.drover.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.ChatMessageUtils;
import io.drover.conversation.Usage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Decides where a conversation is divided into the messages that are summarised and those that stay as they are. */
final class SummaryCutoffFinder {
    private static final int TOKENS_PER_MEDIA_ITEM = 1500;

    private SummaryCutoffFinder() {}

    static long estimateTokens(JsonNode message) {
        long mediaItems = message.path("content")
                .valueStream()
                .filter(part -> !part.has("text"))
                .count();
        return Usage.estimateTokens(ConversationCompactor.toTranscript(message).getBytes(UTF_8).length)
                + mediaItems * TOKENS_PER_MEDIA_ITEM;
    }

    /**
     * Returns how many of the first {@code turns} to summarise, or zero if none can be. About {@code tokensToKeep}
     * tokens stay, and not much more than {@code maxTokensToSummarize} are summarised. The last message always stays,
     * and a tool call is never separated from its result.
     */
    static int countMessagesToSummarize(List<JsonNode> turns, long tokensToKeep, long maxTokensToSummarize) {
        int[] lastResultIndexes = lastResultIndexes(turns);
        long remainingTokens =
                turns.stream().mapToLong(SummaryCutoffFinder::estimateTokens).sum();
        long summarizedTokens = 0;
        int lastPendingResultIndex = -1;
        int boundary = 0;
        for (int i = 0; i < turns.size(); i++) {
            JsonNode message = turns.get(i);
            if (i > lastPendingResultIndex && !ChatMessageUtils.roleOf(message).equals("tool")) {
                if (boundary > 0 && summarizedTokens > maxTokensToSummarize) {
                    break;
                }
                boundary = i;
                // The boundary goes before a user's message, so that an answer keeps its question.
                if (remainingTokens <= tokensToKeep
                        && ChatMessageUtils.roleOf(message).equals("user")) {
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

    /** Returns, for each message, the index of the last result of its tool calls, or its own index if it has none. */
    private static int[] lastResultIndexes(List<JsonNode> turns) {
        int[] lastResultIndexes = new int[turns.size()];
        // Some servers use the same tool call id in every turn, so a call is matched with the nearest later result.
        Map<String, Integer> nearestResultIndexById = new HashMap<>();
        boolean userSpeaksLater = false;
        for (int i = turns.size() - 1; i >= 0; i--) {
            JsonNode message = turns.get(i);
            lastResultIndexes[i] = i;
            // A missing result may be in the request that is being made now, unless the user has written since.
            int indexIfMissing = userSpeaksLater ? i : turns.size();
            for (JsonNode call : message.path("tool_calls")) {
                lastResultIndexes[i] = Math.max(
                        lastResultIndexes[i],
                        nearestResultIndexById.getOrDefault(ChatMessageUtils.textAt(call, "id"), indexIfMissing));
            }
            if (ChatMessageUtils.roleOf(message).equals("tool")) {
                nearestResultIndexById.put(ChatMessageUtils.textAt(message, "tool_call_id"), i);
            }
            userSpeaksLater |= ChatMessageUtils.roleOf(message).equals("user");
        }
        return lastResultIndexes;
    }
}
