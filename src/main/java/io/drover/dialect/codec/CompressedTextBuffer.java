package io.drover.dialect.codec;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * Holds text until its stream ends, and compresses all but the last segment. A plain StringBuilder would cost too much
 * with hundreds of long streams: one character outside Latin-1 doubles its size, and growing doubles it again.
 */
public final class CompressedTextBuffer {
    /**
     * A segment is longer than most replies, and short enough for {@code writeUTF}, which keeps half of a surrogate
     * pair intact.
     */
    private static final int SEGMENT_CHARS = 8 * 1024;

    private final List<byte[]> segments = new ArrayList<>(0);
    private final StringBuilder tail = new StringBuilder();
    private long compressedBytes;
    private long encodedBytes;

    public void append(String more) {
        tail.append(more);
    }

    /** Compresses every full segment that has been appended. Text that will be read at once does not need this. */
    public void compact() {
        if (tail.length() < SEGMENT_CHARS) {
            return;
        }
        int from = 0;
        for (; from + SEGMENT_CHARS <= tail.length(); from += SEGMENT_CHARS) {
            compress(tail.substring(from, from + SEGMENT_CHARS));
        }
        tail.delete(0, from).trimToSize();
    }

    public boolean isEmpty() {
        return segments.isEmpty() && tail.isEmpty();
    }

    /** Returns the approximate heap size of this buffer. */
    public long retainedBytes() {
        return compressedBytes + 2L * tail.capacity();
    }

    /** Returns the approximate length of the text in UTF-8. */
    public long uncompressedBytes() {
        return encodedBytes + tail.length();
    }

    @Override
    public String toString() {
        if (segments.isEmpty()) {
            return tail.toString();
        }
        StringBuilder text = new StringBuilder(segments.size() * SEGMENT_CHARS + tail.length());
        for (byte[] segment : segments) {
            try (var in = new DataInputStream(new InflaterInputStream(new ByteArrayInputStream(segment)))) {
                text.append(in.readUTF());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return text.append(tail).toString();
    }

    private void compress(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(SEGMENT_CHARS / 2);
        try (var out = new DataOutputStream(new DeflaterOutputStream(bytes))) {
            out.writeUTF(text);
            encodedBytes += out.size();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        segments.add(bytes.toByteArray());
        compressedBytes += bytes.size();
    }
}
