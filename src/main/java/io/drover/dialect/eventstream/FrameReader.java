package io.drover.dialect.eventstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * Splits a byte stream into frames, and verifies their checksums. A frame is a prelude, headers, a payload, and the
 * checksum of all three. The prelude is the frame's length, the headers' length, and the checksum of both.
 */
final class FrameReader {
    static final int CHECKSUM_BYTES = 4;
    static final int PRELUDE_BYTES = 12;

    /** This is the limit that the format itself sets. */
    private static final int MAX_HEADER_BYTES = 128 * 1024;

    static final int STRING_TYPE = 7;

    private final long maxFrameBytes;
    private byte[] buffer = new byte[PRELUDE_BYTES];
    private int size;

    /** The length of the current frame, or of its prelude until that has been read. */
    private int expected = PRELUDE_BYTES;

    FrameReader(long maxFrameBytes) {
        this.maxFrameBytes = maxFrameBytes;
    }

    /**
     * Reads the next chunk and returns the frames that it completes.
     *
     * @throws CallFailure if a frame is corrupt, or exceeds the size limit
     */
    List<Frame> read(byte[] bytes) {
        List<Frame> frames = new ArrayList<>(2);
        int position = 0;
        while (position < bytes.length) {
            position += append(bytes, position);
            if (size == PRELUDE_BYTES) {
                expected = readFrameLength();
            } else if (size == expected) {
                frames.add(takeFrame());
            }
        }
        return frames;
    }

    int unfinishedBytes() {
        return size;
    }

    /** The buffer grows with the bytes that arrive, so that a declared length alone takes no memory. */
    private int append(byte[] bytes, int from) {
        int count = Math.min(expected - size, bytes.length - from);
        if (size + count > buffer.length) {
            buffer = Arrays.copyOf(buffer, size + Math.min(expected - size, Math.max(count, size / 2)));
        }
        System.arraycopy(bytes, from, buffer, size, count);
        size += count;
        return count;
    }

    private int readFrameLength() {
        verifyChecksum();
        ByteBuffer prelude = ByteBuffer.wrap(buffer);
        long frameBytes = Integer.toUnsignedLong(prelude.getInt());
        long headerBytes = Integer.toUnsignedLong(prelude.getInt());
        if (frameBytes > Math.min(maxFrameBytes, Integer.MAX_VALUE)) {
            throw FailureKind.BAD_REPLY.because("It sent an event larger than max-reply-size.");
        }
        if (headerBytes > MAX_HEADER_BYTES || frameBytes < PRELUDE_BYTES + headerBytes + CHECKSUM_BYTES) {
            throw corrupt("impossible lengths");
        }
        return (int) frameBytes;
    }

    private Frame takeFrame() {
        verifyChecksum();
        ByteBuffer whole = ByteBuffer.wrap(buffer);
        int headerBytes = whole.getInt(Integer.BYTES);
        int payloadStart = PRELUDE_BYTES + headerBytes;
        Frame frame = new Frame(
                readHeaders(whole.slice(PRELUDE_BYTES, headerBytes)),
                whole.slice(payloadStart, size - CHECKSUM_BYTES - payloadStart));
        buffer = new byte[PRELUDE_BYTES];
        size = 0;
        expected = PRELUDE_BYTES;
        return frame;
    }

    /** Checks that the bytes read so far end in the checksum of all those before it. */
    private void verifyChecksum() {
        CRC32 checksum = new CRC32();
        checksum.update(buffer, 0, size - CHECKSUM_BYTES);
        if ((int) checksum.getValue() != ByteBuffer.wrap(buffer).getInt(size - CHECKSUM_BYTES)) {
            throw corrupt("a wrong checksum");
        }
    }

    private static Map<String, String> readHeaders(ByteBuffer bytes) {
        Map<String, String> headers = new HashMap<>();
        try {
            while (bytes.hasRemaining()) {
                String name = new String(take(bytes, Byte.toUnsignedInt(bytes.get())), UTF_8);
                int type = bytes.get();
                byte[] value = take(bytes, readValueLength(type, bytes));
                if (type == STRING_TYPE) {
                    headers.put(name, new String(value, UTF_8));
                }
            }
        } catch (BufferUnderflowException e) {
            throw corrupt("a header that is cut short");
        }
        return headers;
    }

    /** The types are, in order: true, false, byte, short, integer, long, bytes, string, timestamp and UUID. */
    private static int readValueLength(int type, ByteBuffer bytes) {
        return switch (type) {
            case 0, 1 -> 0;
            case 2 -> 1;
            case 3 -> 2;
            case 4 -> 4;
            case 5, 8 -> 8;
            case 6, STRING_TYPE -> Short.toUnsignedInt(bytes.getShort());
            case 9 -> 16;
            default -> throw corrupt("a header of an unknown type");
        };
    }

    private static byte[] take(ByteBuffer bytes, int count) {
        byte[] taken = new byte[count];
        bytes.get(taken);
        return taken;
    }

    static CallFailure corrupt(String fault) {
        return FailureKind.BAD_REPLY.because("Its event stream has a frame with " + fault + ".");
    }
}
