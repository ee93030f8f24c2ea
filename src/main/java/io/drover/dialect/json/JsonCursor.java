package io.drover.dialect.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.function.Consumer;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/**
 * Walks JSON without building a tree. Whatever a visitor leaves unread is skipped, and a value of the wrong type reads
 * as absent.
 */
public final class JsonCursor implements AutoCloseable {
    /** How much of each end of a long string an abridging cursor decodes. */
    private static final int KEPT_AT_EACH_END = 16 * 1024;

    private final JsonParser parser;
    private final int origin;
    private final byte[] bytes;
    private final int limit;
    private final boolean abridges;

    public JsonCursor(byte[] bytes, int from, int length) {
        this(bytes, from, length, false);
    }

    private JsonCursor(byte[] bytes, int from, int length, boolean abridges) {
        this.abridges = abridges;
        this.parser = Json.MAPPER.tokenStreamFactory().createParser(ObjectReadContext.empty(), bytes, from, length);
        this.origin = from;
        this.bytes = bytes;
        this.limit = from + length;
        parser.nextToken();
    }

    /**
     * A cursor that leaves out the middle of a long string. Decoding takes several times a string's size, and no room is
     * set aside for that while a request is only scanned.
     */
    public static JsonCursor abridging(byte[] bytes, int from, int length) {
        return new JsonCursor(bytes, from, length, true);
    }

    /** Calls {@code visitor} with the name of each member, while the cursor is on that member's value. */
    public void forEachMember(Consumer<String> visitor) {
        if (!isObject()) {
            return;
        }
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            parser.nextToken();
            visitor.accept(name);
            parser.skipChildren();
        }
    }

    public void onMember(String wanted, Runnable visitor) {
        forEachMember(name -> {
            if (name.equals(wanted)) {
                visitor.run();
            }
        });
    }

    public void forEachItem(Runnable visitor) {
        if (!isArray()) {
            return;
        }
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            visitor.run();
            parser.skipChildren();
        }
    }

    public boolean isObject() {
        return parser.hasToken(JsonToken.START_OBJECT);
    }

    public boolean isArray() {
        return parser.hasToken(JsonToken.START_ARRAY);
    }

    public boolean isText() {
        return parser.hasToken(JsonToken.VALUE_STRING);
    }

    public boolean isNull() {
        return parser.hasToken(JsonToken.VALUE_NULL);
    }

    public boolean isBoolean() {
        return isTrue() || parser.hasToken(JsonToken.VALUE_FALSE);
    }

    public boolean isTrue() {
        return parser.hasToken(JsonToken.VALUE_TRUE);
    }

    public boolean isNumber() {
        return parser.hasToken(JsonToken.VALUE_NUMBER_INT) || parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT);
    }

    public String text() {
        return isAbridged() ? endsOfText() : isText() ? parser.getString() : "";
    }

    private boolean isAbridged() {
        return abridges && isText() && textBytes() > 3 * KEPT_AT_EACH_END;
    }

    private String endsOfText() {
        int end = skipToEnd();
        int headEnd = characterFrom(startOffset() + 1, startOffset() + KEPT_AT_EACH_END);
        int tailStart = characterFrom(headEnd, end - KEPT_AT_EACH_END);
        byte[] ends = Arrays.copyOfRange(bytes, startOffset(), headEnd + end - tailStart);
        System.arraycopy(bytes, tailStart, ends, headEnd - startOffset(), end - tailStart);
        try (JsonCursor text = new JsonCursor(ends, 0, ends.length)) {
            return text.text();
        }
    }

    /** The first place from {@code wanted} on that is inside neither an escape nor a character, as {@code known} is not. */
    private int characterFrom(int known, int wanted) {
        int position = known;
        while (position < wanted || (position < wanted + 3 && (bytes[position] & 0xC0) == 0x80)) {
            position += bytes[position] != '\\' ? 1 : bytes[position + 1] == 'u' ? 6 : 2;
        }
        return position;
    }

    /** The first characters of the current string, for matching against ASCII. The rest is not decoded. */
    public String textPrefix(int length) {
        if (!isText()) {
            return "";
        }
        int first = startOffset() + 1;
        int position = first;
        for (int count = 0; count < length && position + 1 < limit && bytes[position] != '"'; count++) {
            position += bytes[position] != '\\' ? 1 : bytes[position + 1] == 'u' ? 6 : 2;
        }
        String written = new String(bytes, first, Math.min(position, limit) - first, UTF_8);
        return written.contains("\\")
                ? Json.MAPPER.readTree('"' + written + '"').asString()
                : written;
    }

    /** Returns the current number, clamped to a range in which sums and products of counts cannot overflow. */
    public long asCount() {
        return isNumber() ? (long) Math.max(0, Math.min(parser.getDoubleValue(), Integer.MAX_VALUE)) : 0;
    }

    /** Returns the offset in the byte array at which the current token starts. */
    public int startOffset() {
        return origin + (int) parser.currentTokenLocation().getByteOffset();
    }

    /** Skips the current value, and returns the offset in the byte array at which it ends. */
    public int skipToEnd() {
        if (isAbridged()) {
            return Math.min(limit, startOffset() + textBytes() + 2);
        }
        parser.skipChildren();
        parser.finishToken();
        return origin + (int) parser.currentLocation().getByteOffset();
    }

    /** Returns the current value exactly as it is written. */
    public String rawValue() {
        int start = startOffset();
        return new String(bytes, start, skipToEnd() - start, UTF_8);
    }

    /** Returns the length in bytes of the current string as it is written. */
    public int textBytes() {
        // The parser can find the end of a string only by decoding it, which for an image needs twice the image's size
        // in memory.
        int first = startOffset() + 1;
        int position = first;
        while (position < limit && bytes[position] != '"') {
            position += bytes[position] == '\\' ? 2 : 1;
        }
        return position - first;
    }

    /** Returns whether anything follows the value that has been read. */
    public boolean hasMore() {
        return parser.nextToken() != null;
    }

    @Override
    public void close() {
        parser.close();
    }
}
