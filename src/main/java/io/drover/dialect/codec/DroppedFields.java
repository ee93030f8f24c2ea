package io.drover.dialect.codec;

import java.util.LinkedHashSet;
import java.util.Set;

/** Collects the names of the request fields that did not reach the provider. */
public final class DroppedFields {
    private static final int MAX_NAMES = 40;
    private static final int MAX_NAME_CHARS = 80;

    private final Set<String> names = new LinkedHashSet<>();

    /**
     * Adds a name. Names come from the caller and go into a header, so their number, length and characters are
     * restricted.
     */
    public void add(String name) {
        if (names.size() < MAX_NAMES && !names.contains(name)) {
            names.add(name.substring(0, Math.min(name.length(), MAX_NAME_CHARS)).replaceAll("[^\\w.-]", "_"));
        }
    }

    public boolean contains(String name) {
        return names.contains(name);
    }

    public String toHeaderValue() {
        return String.join(", ", names);
    }
}
