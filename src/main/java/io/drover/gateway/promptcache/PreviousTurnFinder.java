package io.drover.gateway.promptcache;

import io.drover.dialect.scan.PromptFingerprint;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the turn that a prompt continues. That need not be the session's latest, because an agent's sub-agents and side
 * calls share its session.
 */
final class PreviousTurnFinder {

    private PreviousTurnFinder() {}

    /**
     * Returns empty if the prompt begins a conversation.
     *
     * @param turns the turns of the session, newest first
     */
    static Optional<PastTurn> find(List<PastTurn> turns, PromptFingerprint prompt, long startedAt) {
        if (!prompt.hasReply()) {
            // This is a first turn, unless it repeats a call that had ended and so had filled the cache.
            return longest(
                    turns.stream().filter(turn -> turn.endedAt() <= startedAt && turn.isPrefixOf(prompt)), prompt);
        }

        Optional<PastTurn> resent = longest(turns.stream().filter(turn -> turn.hasHistoryResentBy(prompt)), prompt);
        if (resent.isPresent() && resent.get().hasToolsAndSystemOf(prompt)) {
            return resent;
        }
        // A turn from before a change of tools or system prompt must not hide a later turn whose history was rewritten.
        int resentLength = resent.map(PastTurn::length).orElse(0);
        List<PastTurn> related = turns.stream()
                .filter(turn -> turn.sharesConversationWith(prompt))
                .toList();
        return related.stream()
                .filter(turn -> turn.length() > resentLength && turn.hasToolsAndSystemOf(prompt))
                .findFirst()
                .or(() -> resent)
                .or(() -> related.stream().findFirst());
    }

    private static Optional<PastTurn> longest(Stream<PastTurn> turns, PromptFingerprint prompt) {
        return turns.max(
                Comparator.comparingInt(PastTurn::length).thenComparing(turn -> turn.hasToolsAndSystemOf(prompt)));
    }
}
