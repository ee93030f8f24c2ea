package io.drover.dialect.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Consumer;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/**
 * Walks JSON without building a tree. Whatever a visitor leaves unread is skipped, and a value of the wrong type reads
 * as absent.
 */
public final class JsonCursor implements AutoCloseable {
    private final JsonParser parser;
    private final int origin;
    private final byte[] bytes;
    private final int limit;

    public JsonCursor(byte[] bytes, int from, int length) {
        this.parser = Json.MAPPER.tokenStreamFactory().createParser(ObjectReadContext.empty(), bytes, from, length);
        this.origin = from;
        this.bytes = bytes;
        this.limit = from + length;
        parser.nextToken();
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
        return isText() ? parser.getString() : "";
    }

    /**
     * Returns whether the current value is a string whose raw bytes start with this ASCII prefix. Nothing is decoded.
     */
    public boolean textStartsWith(String prefix) {
        int from = startOffset() + 1;
        return isText() && prefix.equals(new String(bytes, from, Math.min(prefix.length(), limit - from), UTF_8));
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
