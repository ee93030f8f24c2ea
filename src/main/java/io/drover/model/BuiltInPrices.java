package io.drover.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.StringUtils;
import tools.jackson.databind.ObjectReader;

/**
 * The tables in {@code prices/}, which {@code src/catalog/run} writes. A line has a model's names, a tab, and its
 * {@link ModelMetadata} in JSON. Only the tables that a configuration needs are read, and a line is parsed only when it
 * is looked up.
 */
final class BuiltInPrices {
    private static final ObjectReader ROW_READER = ModelCatalog.MAPPER.readerFor(ModelMetadata.class);
    private static final Map<String, PriceTable> TABLES = new ConcurrentHashMap<>();

    private BuiltInPrices() {}

    /** Returns a seller's table, which is empty if the seller has none. This method blocks. */
    static PriceTable of(String seller) {
        return TABLES.computeIfAbsent(seller, BuiltInPrices::read);
    }

    /** Returns the seller that a base URL belongs to. This method blocks. */
    static Optional<String> sellerAt(String baseUrl) {
        String host = requireNonNullElse(URI.create(baseUrl).getHost(), "").toLowerCase(Locale.ROOT);
        return rowsOf("hosts")
                .filter(row -> host.matches(row.getValue()))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private static PriceTable read(String seller) {
        Map<String, String> rows = new HashMap<>();
        rowsOf(seller).forEach(row -> {
            for (String name : StringUtils.tokenizeToStringArray(row.getKey(), " ")) {
                rows.put(PriceTable.keyOf(name), row.getValue());
            }
        });
        return key -> rows.containsKey(key) ? ROW_READER.readValue(rows.get(key)) : null;
    }

    private static Stream<Map.Entry<String, String>> rowsOf(String file) {
        ClassPathResource resource = new ClassPathResource("/prices/" + file + ".tsv", BuiltInPrices.class);
        try {
            return (resource.exists() ? resource.getContentAsString(UTF_8) : "")
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> line.split("\t", 2))
                    .map(cells -> Map.entry(cells[0], cells[1]));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
