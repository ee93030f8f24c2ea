package io.drover.gateway.promptcache;

import io.drover.dialect.scan.PromptFingerprint;
import java.util.Arrays;
import java.util.PrimitiveIterator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * What is remembered of an answered call, to compare the next turn with. It holds only hashes, counts and times.
 *
 * @param session a hash of the session's id and of the model that was asked for
 * @param opening a hash of the messages before the model's first reply
 * @param history a hash of all {@code length} messages
 * @param place a hash of the deployment and the provider key
 * @param cacheableTokens the tokens that the next turn should be able to read from the cache
 * @param cacheSeen whether the provider has reported cached tokens for this turn or an earlier one
 * @param expiresAt when the provider's shortest lifetime for the cache entry ends, in milliseconds since 1970
 */
record PastTurn(
        long session,
        long tools,
        long system,
        long opening,
        long lastMessage,
        long history,
        int length,
        long place,
        long cacheableTokens,
        boolean cacheSeen,
        long endedAt,
        long expiresAt) {

    /** Reads what {@link #encode} wrote. A later release may add numbers at the end. */
    static PastTurn decode(String text) {
        PrimitiveIterator.OfLong numbers =
                Arrays.stream(text.split(",", -1)).mapToLong(Long::parseLong).iterator();
        return new PastTurn(
                numbers.nextLong(),
                numbers.nextLong(),
                numbers.nextLong(),
                numbers.nextLong(),
                numbers.nextLong(),
                numbers.nextLong(),
                (int) numbers.nextLong(),
                numbers.nextLong(),
                numbers.nextLong(),
                numbers.nextLong() == 1,
                numbers.nextLong(),
                numbers.nextLong());
    }

    String encode() {
        return LongStream.of(
                        session,
                        tools,
                        system,
                        opening,
                        lastMessage,
                        history,
                        length,
                        place,
                        cacheableTokens,
                        cacheSeen ? 1 : 0,
                        endedAt,
                        expiresAt)
                .mapToObj(Long::toString)
                .collect(Collectors.joining(","));
    }

    boolean sawCacheAt(long otherPlace) {
        return cacheSeen && place == otherPlace;
    }

    boolean hasToolsAndSystemOf(PromptFingerprint prompt) {
        return tools == prompt.tools() && system == prompt.system();
    }

    boolean hasHistoryResentBy(PromptFingerprint prompt) {
        return length <= prompt.length() && history == prompt.hashOfFirst(length);
    }

    boolean isPrefixOf(PromptFingerprint prompt) {
        return hasToolsAndSystemOf(prompt) && hasHistoryResentBy(prompt);
    }

    /** A history that was rewritten still has its opening, or else the message with which this turn ended. */
    boolean sharesConversationWith(PromptFingerprint prompt) {
        return opening == prompt.hashOfFirst(prompt.openingLength()) || prompt.continuesAfter(lastMessage);
    }
}
