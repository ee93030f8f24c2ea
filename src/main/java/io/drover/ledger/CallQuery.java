package io.drover.ledger;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which calls are wanted.
 *
 * @param filters the value that each of these fields must have
 * @param beforeId the id of a call; only older ones are wanted
 */
public record CallQuery(
        Map<Field, String> filters,
        @Nullable Integer status,
        TimeRange range,
        @Nullable String beforeId) {
    /** Each has an index. Those that few calls share come first, and their indexes leave out calls with no value. */
    public enum Field {
        REQUEST_ID("request_id", true),
        TRACE_ID("trace_id", true),
        SESSION("session", true),
        KEY("key_name", false),
        MODEL("model", false);

        final String column;
        final boolean selective;

        Field(String column, boolean selective) {
            this.column = column;
            this.selective = selective;
        }
    }
}
