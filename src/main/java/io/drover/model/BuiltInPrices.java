package io.drover.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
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

    private static PriceTable read(String seller) {
        Map<String, String> rows = new HashMap<>();
        textOf(seller).lines().filter(line -> !line.startsWith("#")).forEach(line -> {
            String[] cells = line.split("\t", 2);
            for (String name : StringUtils.tokenizeToStringArray(cells[0], " ")) {
                rows.put(PriceTable.keyOf(name), cells[1]);
            }
        });
        return key -> rows.containsKey(key) ? ROW_READER.readValue(rows.get(key)) : null;
    }

    private static String textOf(String seller) {
        ClassPathResource resource = new ClassPathResource("/prices/" + seller + ".tsv", BuiltInPrices.class);
        try {
            return resource.exists() ? resource.getContentAsString(UTF_8) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
