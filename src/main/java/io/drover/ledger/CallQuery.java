package io.drover.ledger;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which calls are wanted.
 *
 * @param equal the value that each of these fields must have
 * @param before the id of a call; only older ones are wanted
 */
public record CallQuery(
        Map<Field, String> equal,
        @Nullable Integer status,
        TimeRange span,
        @Nullable String before) {
    /** Each has an index. Those that few calls share come first, and their indexes leave out calls with no value. */
    public enum Field {
        REQUEST_ID("request_id", true),
        TRACE_ID("trace_id", true),
        SESSION("session", true),
        KEY("key_name", false),
        MODEL("model", false);

        final String column;
        final boolean narrow;

        Field(String column, boolean narrow) {
            this.column = column;
            this.narrow = narrow;
        }
    }
}
