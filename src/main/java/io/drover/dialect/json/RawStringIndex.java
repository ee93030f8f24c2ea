package io.drover.dialect.json;

import java.util.IdentityHashMap;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;

/**
 * Where the long strings of a request stand in its bytes. A translation moves most of them as they are, and copying
 * their bytes is several times cheaper than encoding them again.
 */
public final class RawStringIndex {
    /** Remembers nothing. */
    public static final RawStringIndex NONE = new RawStringIndex(new byte[0]);

    /** Below this, looking a string up costs as much as encoding it. */
    private static final int MIN_INDEXED_CHARS = 128;

    private final byte[] source;

    /** By identity, since hashing a string reads all of it. */
    private final IdentityHashMap<String, ByteRange> ranges = new IdentityHashMap<>(0);

    public RawStringIndex(byte[] source) {
        this.source = source;
    }

    /** The string that {@code parser}, which reads the source, is at. */
    public String read(JsonParser parser) {
        String text = parser.getString();
        if (text.length() >= MIN_INDEXED_CHARS && source.length > 0) {
            int opening = (int) parser.currentTokenLocation().getByteOffset();
            int closing = (int) parser.currentLocation().getByteOffset() - 1;
            ranges.put(text, new ByteRange(opening + 1, closing));
        }
        return text;
    }

    void write(String text, JsonGenerator json) {
        ByteRange range = text.length() < MIN_INDEXED_CHARS ? null : ranges.get(text);
        if (range == null) {
            json.writeString(text);
        } else {
            json.writeRawUTF8String(source, range.from(), range.to() - range.from());
        }
    }
}
