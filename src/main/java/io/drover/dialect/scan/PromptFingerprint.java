package io.drover.dialect.scan;

import java.util.Arrays;

/**
 * Hashes of the parts of a prompt, in the order in which providers cache them. It holds no text.
 *
 * @param messages the hash of each message after the system prompt
 * @param openingLength the number of messages before the model's first reply
 * @param newBytes the size of the messages after the model's last reply, which no earlier turn can have sent
 */
@SuppressWarnings("ArrayRecordComponent") // Fingerprints are never compared whole, and a list would box every hash.
public record PromptFingerprint(int tools, int system, int[] messages, int openingLength, long newBytes) {

    public int length() {
        return messages.length;
    }

    public boolean hasReply() {
        return openingLength < messages.length;
    }

    /** Returns one hash of the first {@code count} messages. */
    public long hashOfFirst(int count) {
        long hash = count;
        for (int i = 0; i < count; i++) {
            hash = hash * 1_000_003 + messages[i];
        }
        return hash;
    }

    public int lastMessage() {
        return messages[messages.length - 1];
    }

    /** Returns whether a message with this hash is followed by another. */
    public boolean continuesAfter(long message) {
        return Arrays.stream(messages, 0, messages.length - 1).anyMatch(hash -> hash == message);
    }
}
