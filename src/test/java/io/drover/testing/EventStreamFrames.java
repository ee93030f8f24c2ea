package io.drover.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.zip.CRC32;

/** Writes the frames of AWS's event stream, as Bedrock sends them. It shares no code with Drover's reader. */
public final class EventStreamFrames {
    private EventStreamFrames() {}

    /** Starts a reply that begins with these frames. */
    public static Script stream(List<byte[]> frames) {
        Script script = Script.status(200).header("content-type", "application/vnd.amazon.eventstream");
        frames.forEach(script::send);
        return script;
    }

    public static byte[] event(String type, String payload) {
        return frame(headers(":event-type", type, ":message-type", "event"), payload);
    }

    /** Wraps one of Anthropic's events, as InvokeModel does. */
    public static byte[] chunk(String json) {
        String base64 = Base64.getEncoder().encodeToString(json.getBytes(UTF_8));
        return event("chunk", "{\"bytes\":\"" + base64 + "\",\"p\":\"abcd\"}");
    }

    public static byte[] exception(String type, String message) {
        return frame(
                headers(":exception-type", type, ":message-type", "exception"), "{\"message\":\"" + message + "\"}");
    }

    /** Writes string headers, given as alternating names and values in ASCII. */
    public static byte[] headers(String... namesAndValues) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            String value = namesAndValues[i + 1];
            out.write(namesAndValues[i].length());
            out.writeBytes(namesAndValues[i].getBytes(UTF_8));
            out.writeBytes(new byte[] {7, (byte) (value.length() >> 8), (byte) value.length()});
            out.writeBytes(value.getBytes(UTF_8));
        }
        return out.toByteArray();
    }

    public static byte[] frame(byte[] headers, String payload) {
        byte[] body = payload.getBytes(UTF_8);
        int length = 16 + headers.length + body.length;
        return withChecksum(ByteBuffer.allocate(length - 4)
                .put(prelude(length, headers.length))
                .put(headers)
                .put(body)
                .array());
    }

    public static byte[] prelude(int frameBytes, int headerBytes) {
        return withChecksum(
                ByteBuffer.allocate(8).putInt(frameBytes).putInt(headerBytes).array());
    }

    private static byte[] withChecksum(byte[] bytes) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        return ByteBuffer.allocate(bytes.length + 4)
                .put(bytes)
                .putInt((int) checksum.getValue())
                .array();
    }
}
