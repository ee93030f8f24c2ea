package io.drover.ledger;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which calls are wanted.
 *
 * @param equal the value that each of these fields must have
 * @param before the id of a call; only older ones are wanted
 */
public record CallSearch(
        Map<Field, String> equal,
        @Nullable Integer status,
        Span span,
        @Nullable String before) {
    /** Each has an index. Some of those leave out the calls that have no value. */
    public enum Field {
        KEY("key_name"),
        MODEL("model"),
        SESSION("session"),
        REQUEST_ID("request_id"),
        TRACE_ID("trace_id");

        final String column;

        Field(String column) {
            this.column = column;
        }
    }
}
