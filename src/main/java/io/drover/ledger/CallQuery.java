package io.drover.ledger;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The conditions of a search for calls.
 *
 * @param filters the value that each of these fields must have
 * @param beforeId the id of a call, to get only older ones
 */
public record CallQuery(
        Map<Field, String> filters,
        @Nullable Integer status,
        TimeRange range,
        @Nullable String beforeId) {
    /**
     * A field that can be filtered on. Each has an index. The selective ones, whose values few calls share, come first,
     * and their indexes leave out calls with no value.
     */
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
