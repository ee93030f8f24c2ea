package io.drover.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list, in the JSON that all of Drover's own routes use.
 *
 * @param next the cursor for the next page, or null on the last page. The caller sends it as {@code
 * before}, or as {@code after} for conversations and users.
 */
public record Page<T>(
        List<T> data,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String next) {
    public static <T> Page<T> whole(List<T> data) {
        return new Page<>(data, null);
    }

    /**
     * @param found up to {@code limit + 1} items, where the extra item shows that there is a next
     * page
     */
    public static <T> Page<T> of(List<T> found, int limit, Function<T, String> id) {
        return found.size() <= limit
                ? whole(found)
                : new Page<>(found.subList(0, limit), id.apply(found.get(limit - 1)));
    }
}
