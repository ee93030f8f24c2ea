package io.drover.dialect.eventstream;

import java.nio.ByteBuffer;
import java.util.Map;

/**
 * One message of an event stream.
 *
 * @param headers the headers whose values are strings
 * @param payload a view of the frame's bytes, backed by an array
 */
record Frame(Map<String, String> headers, ByteBuffer payload) {
    /** Returns a header's value, or an empty string if the frame does not have it. */
    String header(String name) {
        return headers.getOrDefault(name, "");
    }
}
