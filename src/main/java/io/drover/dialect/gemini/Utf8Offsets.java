package io.drover.dialect.gemini;

import java.util.BitSet;

/**
 * Converts positions in a reply's text between code points and the UTF-8 bytes that Gemini counts. The text itself is
 * not kept, and text in ASCII takes no memory.
 */
final class Utf8Offsets {
    /** Marks each byte that is not the first of its code point. */
    private final BitSet continuations = new BitSet(0);

    private int bytes;

    void append(String text) {
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (next < 0x80) {
                bytes++;
            } else if (!Character.isLowSurrogate(next)) {
                // A high surrogate stands for its whole pair, which may be split between two deltas.
                int width = next < 0x800 ? 2 : Character.isHighSurrogate(next) ? 4 : 3;
                continuations.set(bytes + 1, bytes + width);
                bytes += width;
            }
        }
    }

    int toCodePoints(int byteOffset) {
        int end = Math.max(0, Math.min(byteOffset, bytes));
        return end - continuations.get(0, end).cardinality();
    }

    /** Returns the last byte offset that has no more than {@code codePoints} code points before it. */
    int toBytes(int codePoints) {
        int offset = 0;
        int missing = Math.min(codePoints, bytes);
        // Each code point has at least one byte, so no step goes too far.
        while (missing > 0 && offset < bytes) {
            int step = missing;
            missing = continuations.get(offset, offset + step).cardinality();
            offset += step;
        }
        return Math.min(bytes, continuations.nextClearBit(offset));
    }

    long retainedBytes() {
        return continuations.size() / Byte.SIZE;
    }
}
