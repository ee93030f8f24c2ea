package io.drover.dialect.sse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonCursor;
import io.drover.dialect.json.JsonTrees;
import java.util.Arrays;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.databind.JsonNode;

/** One server-sent event, together with its original bytes. A comment or a blank line is an event without data. */
public final class SseEvent {
    private static final byte[] ARRAY_START = {'['};
    private static final byte[] DONE = "[DONE]".getBytes(UTF_8);

    private final byte[] raw;
    private final String name;
    private final byte[] data;
    private final int dataFrom;
    private final int dataLength;

    SseEvent(byte[] raw, String name, byte[] data, int dataFrom, int dataLength) {
        this.raw = raw;
        this.name = name;
        this.data = data;
        this.dataFrom = dataFrom;
        this.dataLength = dataLength;
    }

    /**
     * Creates an event.
     *
     * @param name empty for an unnamed event
     * @param data the data, which must be a single line
     */
    public static SseEvent of(String name, byte[] data) {
        byte[] head = (name.isEmpty() ? "data: " : "event: " + name + "\ndata: ").getBytes(UTF_8);
        byte[] raw = Arrays.copyOf(head, head.length + data.length + 2);
        System.arraycopy(data, 0, raw, head.length, data.length);
        Arrays.fill(raw, raw.length - 2, raw.length, (byte) '\n');
        return new SseEvent(raw, name, raw, head.length, data.length);
    }

    /** Creates the event with which a Chat stream ends. */
    public static SseEvent done() {
        return of("", DONE);
    }

    public boolean isDone() {
        return dataStartsWith(DONE);
    }

    public byte[] raw() {
        return raw;
    }

    public String name() {
        return name;
    }

    public boolean hasData() {
        return dataLength > 0;
    }

    public boolean dataStartsWith(byte[] prefix) {
        return dataLength >= prefix.length
                && Arrays.equals(data, dataFrom, dataFrom + prefix.length, prefix, 0, prefix.length);
    }

    public String data() {
        return new String(data, dataFrom, dataLength, UTF_8);
    }

    public JsonParser parser() {
        return Json.MAPPER.tokenStreamFactory().createParser(ObjectReadContext.empty(), data, dataFrom, dataLength);
    }

    /** Returns the data as a tree, or the missing node if the data is an array or is not JSON. */
    public JsonNode dataAsTree() {
        // A Chat stream ends in [DONE], and failing to parse that costs as much as reading fifty events.
        if (dataStartsWith(ARRAY_START)) {
            return Json.MAPPER.missingNode();
        }
        try (JsonParser parser = parser()) {
            return JsonTrees.parse(parser);
        } catch (JacksonException e) {
            // When the data is decoded as text first, an invalid UTF-8 byte spoils one character, not the whole event.
            return JsonTrees.parseOrMissing(data());
        }
    }

    public JsonCursor cursor() {
        return new JsonCursor(data, dataFrom, dataLength);
    }

    /** Returns how many bytes these events take on the wire. */
    public static int sizeOf(List<SseEvent> events) {
        int size = 0;
        for (SseEvent event : events) {
            size += event.raw().length;
        }
        return size;
    }
}
