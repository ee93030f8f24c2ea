package io.drover.dialect.codec;

import io.drover.conversation.ReplyEvent.Citation;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects the distinct citations of one reply until an encoder has a place for them. */
final class ReplyCitations {
    private static final int MAX_CITATIONS = 1000;
    private static final int OVERHEAD_BYTES_PER_CITATION = 250;

    private final Set<Citation> all = new LinkedHashSet<>();
    private final List<Citation> unplaced = new ArrayList<>();
    private long bytes;

    /** A citation without an address refers to a document, and has no meaning in another dialect. */
    void add(Citation citation) {
        if (!citation.url().isEmpty() && all.size() < MAX_CITATIONS && all.add(citation)) {
            unplaced.add(citation);
            bytes += OVERHEAD_BYTES_PER_CITATION
                    + 2L * (citation.url().length() + citation.title().length());
        }
    }

    /** Gives a text block the citations that no earlier block has taken. */
    void placeIn(ContentBlock textBlock) {
        unplaced.forEach(textBlock::cite);
        unplaced.clear();
    }

    List<Citation> all() {
        return List.copyOf(all);
    }

    /** Returns the approximate size of the citations, both on the heap and as JSON. */
    long bytes() {
        return bytes;
    }
}
