package io.drover.dialect;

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
    private static final int SHORTEST = 128;

    private final byte[] source;

    /** By identity, since hashing a string reads all of it. */
    private final IdentityHashMap<String, BodyPatcher.Span> spans = new IdentityHashMap<>(0);

    public RawStringIndex(byte[] source) {
        this.source = source;
    }

    /** The string that {@code parser}, which reads the source, is at. */
    public String read(JsonParser parser) {
        String text = parser.getString();
        if (text.length() >= SHORTEST && source.length > 0) {
            int opening = (int) parser.currentTokenLocation().getByteOffset();
            int closing = (int) parser.currentLocation().getByteOffset() - 1;
            spans.put(text, new BodyPatcher.Span(opening + 1, closing));
        }
        return text;
    }

    void write(String text, JsonGenerator json) {
        BodyPatcher.Span span = text.length() < SHORTEST ? null : spans.get(text);
        if (span == null) {
            json.writeString(text);
        } else {
            json.writeRawUTF8String(source, span.from(), span.to() - span.from());
        }
    }
}
