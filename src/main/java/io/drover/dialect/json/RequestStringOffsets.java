package io.drover.dialect.json;

import java.util.IdentityHashMap;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;

/**
 * Records where the long strings of a request are in its bytes. A translation leaves most of them unchanged, and
 * copying their bytes is several times cheaper than encoding them again.
 */
public final class RequestStringOffsets {
    /** An index that records nothing. */
    public static final RequestStringOffsets NONE = new RequestStringOffsets(new byte[0]);

    /** For a shorter string, a look-up costs as much as encoding it. */
    private static final int MIN_INDEXED_CHARS = 128;

    private final byte[] source;

    /** Strings are compared by identity, because hashing a string reads all of it. */
    private final IdentityHashMap<String, ByteRange> ranges = new IdentityHashMap<>(0);

    public RequestStringOffsets(byte[] source) {
        this.source = source;
    }

    /**
     * Returns the parser's current string, and records its position. The parser must be reading this index's source.
     */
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
