package io.drover.testing;

import java.util.List;
import java.util.stream.Stream;

/** One reading of {@code /actuator/prometheus}. */
public record MetricsScrape(String text) {
    /** Sums the series of this name that have all of {@code labels}. A label is written as {@code model=fast}. */
    public double sum(String name, String... labels) {
        return series(name, labels).stream()
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }

    public List<String> series(String name, String... labels) {
        return text.lines()
                .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
                .filter(line -> Stream.of(labels).allMatch(label -> line.contains(label.replace("=", "=\"") + '"')))
                .toList();
    }
}
