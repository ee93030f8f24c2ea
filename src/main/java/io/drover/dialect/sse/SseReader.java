package io.drover.dialect.sse;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.FailureKind;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Splits a byte stream into server-sent events. */
public final class SseReader implements EventReader {
    private static final byte[] DATA_PREFIX = "data:".getBytes(US_ASCII);
    private static final byte[] EVENT_PREFIX = "event:".getBytes(US_ASCII);
    private static final byte[] BOM = "\uFEFF".getBytes(UTF_8);
    private static final byte[] BARE_JSON = {'{'};
    private static final byte[] NO_BYTES = {};

    private final long maxEventBytes;
    private byte[] buffer = NO_BYTES;
    private int size;
    private int scanned;
    private int lineStart;

    public SseReader(long maxEventBytes) {
        this.maxEventBytes = maxEventBytes;
    }

    @Override
    public List<SseEvent> read(byte[] bytes) {
        append(bytes);
        List<SseEvent> events = new ArrayList<>(2);
        int eventStart = 0;
        // A CR at the very end may be half of a CRLF, so it is not scanned until the next byte arrives.
        while (scanned < size && !(buffer[scanned] == '\r' && scanned == size - 1)) {
            byte current = buffer[scanned++];
            if (current == '\n' || current == '\r') {
                boolean blank = scanned - 1 == lineStart;
                scanned += current == '\r' && buffer[scanned] == '\n' ? 1 : 0;
                lineStart = scanned;
                if (blank) {
                    events.add(parse(slice(eventStart, scanned)));
                    eventStart = scanned;
                }
            }
        }
        discard(eventStart);
        checkSize(size);
        return events;
    }

    @Override
    public int unfinishedBytes() {
        return size;
    }

    /** Returns the last event of a stream that ended without a blank line, after adding that blank line. */
    @Override
    public List<SseEvent> finish() {
        return size == 0 ? List.of() : read("\n\n".getBytes(US_ASCII)).subList(0, 1);
    }

    private void append(byte[] bytes) {
        if (size == 0) {
            buffer = bytes;
        } else {
            if (size + bytes.length > buffer.length) {
                buffer = Arrays.copyOf(buffer, size + Math.max(bytes.length, size / 2));
            }
            System.arraycopy(bytes, 0, buffer, size, bytes.length);
        }
        size += bytes.length;
    }

    private byte[] slice(int from, int to) {
        checkSize(to - from);
        return from == 0 && to == buffer.length ? buffer : Arrays.copyOfRange(buffer, from, to);
    }

    private void discard(int count) {
        if (count > 0) {
            buffer = count == size ? NO_BYTES : Arrays.copyOfRange(buffer, count, size);
            size -= count;
            scanned -= count;
            lineStart -= count;
        }
    }

    private void checkSize(int eventBytes) {
        if (eventBytes > maxEventBytes) {
            throw FailureKind.BAD_REPLY.because("It sent an event larger than max-reply-size.");
        }
    }

    private static SseEvent parse(byte[] raw) {
        // Gemini ends a failed stream with a bare JSON error.
        if (startsWith(raw, 0, BARE_JSON)) {
            return new SseEvent(raw, "", raw, 0, raw.length);
        }
        String name = "";
        int dataFrom = -1;
        int dataTo = -1;
        ByteArrayOutputStream multilineData = null;
        for (int from = startsWith(raw, 0, BOM) ? BOM.length : 0; from < raw.length; ) {
            int to = from;
            while (raw[to] != '\n' && raw[to] != '\r') {
                to++;
            }
            if (startsWith(raw, from, EVENT_PREFIX)) {
                name = new String(raw, from + EVENT_PREFIX.length, to - from - EVENT_PREFIX.length, UTF_8).strip();
            } else if (startsWith(raw, from, DATA_PREFIX)) {
                int value = from + DATA_PREFIX.length + (raw[from + DATA_PREFIX.length] == ' ' ? 1 : 0);
                if (dataFrom < 0) {
                    dataFrom = value;
                    dataTo = to;
                } else {
                    if (multilineData == null) {
                        multilineData = new ByteArrayOutputStream();
                        multilineData.write(raw, dataFrom, dataTo - dataFrom);
                    }
                    multilineData.write('\n');
                    multilineData.write(raw, value, to - value);
                }
            }
            from = to + 1;
        }
        return multilineData == null
                ? new SseEvent(raw, name, raw, Math.max(0, dataFrom), dataTo - dataFrom)
                : new SseEvent(raw, name, multilineData.toByteArray(), 0, multilineData.size());
    }

    private static boolean startsWith(byte[] bytes, int at, byte[] prefix) {
        return bytes.length - at >= prefix.length
                && Arrays.equals(bytes, at, at + prefix.length, prefix, 0, prefix.length);
    }
}
