package io.drover.dialect.eventstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonCursor;
import io.drover.dialect.sse.EventReader;
import io.drover.dialect.sse.SseEvent;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;
import tools.jackson.core.JacksonException;

/**
 * Reads Bedrock's event stream as server-sent events, so that no later step needs to know the framing.
 *
 * <ul>
 *   <li>A {@code chunk} of InvokeModel becomes the event that it wraps.
 *   <li>An exception or an error becomes the event {@code error}, with the data {@code {"type":…,"message":…}}.
 *   <li>Any other event becomes {@code {"<its type>":<its payload>}}, which is how AWS's SDKs present it.
 * </ul>
 */
public final class EventStreamReader implements EventReader {
    static final String CONTENT_TYPE = "application/vnd.amazon.eventstream";
    private static final Pattern EVENT_NAME = Pattern.compile("[\\w.-]{1,100}");

    private final FrameReader frames;

    public EventStreamReader(long maxFrameBytes) {
        this.frames = new FrameReader(maxFrameBytes);
    }

    /** Returns whether a reply with this {@code Content-Type} is an event stream. */
    public static boolean reads(@Nullable String contentType) {
        return StringUtils.startsWithIgnoreCase(contentType, CONTENT_TYPE);
    }

    @Override
    public List<SseEvent> read(byte[] bytes) {
        return frames.read(bytes).stream().map(EventStreamReader::toEvent).toList();
    }

    @Override
    public int unfinishedBytes() {
        return frames.unfinishedBytes();
    }

    /** Part of a frame is never an event, because its checksum is missing. */
    @Override
    public List<SseEvent> finish() {
        return List.of();
    }

    private static SseEvent toEvent(Frame frame) {
        String type = frame.header(":event-type");
        return switch (frame.header(":message-type")) {
            case "exception" -> error(frame.header(":exception-type"), textOf(frame.payload(), "message"));
            case "error" -> error(frame.header(":error-code"), frame.header(":error-message"));
            default -> type.equals("chunk") ? unwrapChunk(frame.payload()) : underItsType(type, frame.payload());
        };
    }

    private static SseEvent error(String type, String message) {
        return SseEvent.of("error", Json.toBytes(Json.object().put("type", type).put("message", message)));
    }

    private static SseEvent unwrapChunk(ByteBuffer payload) {
        byte[] data;
        try {
            data = Base64.getDecoder().decode(textOf(payload, "bytes"));
        } catch (IllegalArgumentException e) {
            throw FrameReader.corrupt("a chunk that is not base64");
        }
        if (data.length == 0) {
            throw FrameReader.corrupt("a chunk that holds no event");
        }
        return SseEvent.of(validName(textOf(ByteBuffer.wrap(data), "type")), onOneLine(data));
    }

    private static SseEvent underItsType(String type, ByteBuffer payload) {
        String name = validName(type);
        byte[] head = ("{\"" + name + "\":").getBytes(UTF_8);
        ByteBuffer data = ByteBuffer.allocate(head.length + payload.remaining() + 1);
        return SseEvent.of(
                name, onOneLine(data.put(head).put(payload).put((byte) '}').array()));
    }

    /** A name is written into the event as it is, so one that could break the event's lines is left out. */
    private static String validName(String name) {
        return EVENT_NAME.matcher(name).matches() ? name : "";
    }

    /** In JSON, a line break can only be white space. */
    private static byte[] onOneLine(byte[] json) {
        for (int i = 0; i < json.length; i++) {
            if (json[i] == '\n' || json[i] == '\r') {
                json[i] = ' ';
            }
        }
        return json;
    }

    /**
     * Returns a member of a JSON object, or an empty string if there is none. The name may be in any letter case,
     * because AWS writes both {@code message} and {@code Message}.
     */
    private static String textOf(ByteBuffer object, String wanted) {
        String[] text = {""};
        try (JsonCursor json = new JsonCursor(object.array(), object.arrayOffset(), object.remaining())) {
            json.forEachMember(name -> text[0] = name.equalsIgnoreCase(wanted) ? json.text() : text[0]);
        } catch (JacksonException e) {
            return "";
        }
        return text[0];
    }
}
