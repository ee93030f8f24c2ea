package io.drover.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A list, as every route of Drover's own gives one.
 *
 * @param next what to send as {@code before}, or for conversations as {@code after}, for the next page; absent on the last
 */
public record Page<T>(
        List<T> data,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String next) {
    public static <T> Page<T> whole(List<T> data) {
        return new Page<>(data, null);
    }

    /** @param found one more than {@code limit}, if there are that many */
    public static <T> Page<T> of(List<T> found, int limit, Function<T, String> id) {
        return found.size() <= limit
                ? whole(found)
                : new Page<>(found.subList(0, limit), id.apply(found.get(limit - 1)));
    }
}
