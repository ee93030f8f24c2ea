package io.drover.dialect.eventstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32;

/** Writes the frames of an event stream, in the form that {@link FrameReader} describes. */
public final class FrameWriter {
    private FrameWriter() {}

    public static byte[] event(String type, byte[] json) {
        return frame("event", type, json);
    }

    public static byte[] exception(String type, byte[] json) {
        return frame("exception", type, json);
    }

    private static byte[] frame(String messageType, String type, byte[] payload) {
        List<byte[]> headers = List.of(
                header(":" + messageType + "-type", type),
                header(":content-type", "application/json"),
                header(":message-type", messageType));
        int headerBytes = headers.stream().mapToInt(header -> header.length).sum();
        ByteBuffer frame = ByteBuffer.allocate(
                FrameReader.PRELUDE_BYTES + headerBytes + payload.length + FrameReader.CHECKSUM_BYTES);
        putChecksum(frame.putInt(frame.capacity()).putInt(headerBytes));
        headers.forEach(frame::put);
        putChecksum(frame.put(payload));
        return frame.array();
    }

    private static byte[] header(String name, String value) {
        byte[] text = value.getBytes(UTF_8);
        return ByteBuffer.allocate(name.length() + text.length + 4)
                .put((byte) name.length())
                .put(name.getBytes(UTF_8))
                .put((byte) FrameReader.STRING_TYPE)
                .putShort((short) text.length)
                .put(text)
                .array();
    }

    private static void putChecksum(ByteBuffer frame) {
        CRC32 checksum = new CRC32();
        checksum.update(frame.slice(0, frame.position()));
        frame.putInt((int) checksum.getValue());
    }
}
