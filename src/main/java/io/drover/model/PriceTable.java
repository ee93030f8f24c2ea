package io.drover.model;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The prices and limits of the models at one seller. */
@FunctionalInterface
interface PriceTable {
    /** @param key a name as {@link #keyOf} returns it */
    @Nullable
    ModelMetadata get(String key);

    /** Returns the row of the first of the keys that has one. */
    default Optional<ModelMetadata> find(List<String> keys) {
        return keys.stream().flatMap(key -> Stream.ofNullable(get(key))).findFirst();
    }

    /** Returns the form in which names are compared. Sellers differ in case, and in the signs before a version or a date. */
    static String keyOf(String name) {
        return name.toLowerCase(Locale.ROOT).replace('.', '-').replace('@', '-');
    }
}
