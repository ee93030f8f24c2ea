package io.drover.dialect.gemini;

import io.drover.conversation.ReplyEvent;
import io.drover.conversation.ReplyEvent.Citation;
import io.drover.dialect.json.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Turns the sources of a Gemini reply into citations. */
final class GroundingReader {
    private static final int OVERHEAD_BYTES_PER_PAGE = 100;

    private final Consumer<ReplyEvent> sink;
    private final Utf8Offsets offsets = new Utf8Offsets();

    /** The indexes in a stream refer to the pages of all its chunks so far. */
    private final List<Citation> pages = new ArrayList<>();

    private final Set<String> citedUrls = new HashSet<>();
    private long pageBytes;

    GroundingReader(Consumer<ReplyEvent> sink) {
        this.sink = sink;
    }

    /** Takes note of text that Gemini wrote, since Gemini locates a passage by its bytes. */
    void onText(String text) {
        offsets.append(text);
    }

    void read(JsonNode groundingMetadata) {
        for (JsonNode chunk : groundingMetadata.path("groundingChunks")) {
            Citation page = new Citation(Json.text(chunk.path("web"), "uri"), Json.text(chunk.path("web"), "title"));
            pages.add(page);
            pageBytes += OVERHEAD_BYTES_PER_PAGE
                    + 2L * (page.url().length() + page.title().length());
        }
        for (JsonNode support : groundingMetadata.path("groundingSupports")) {
            int start = offsets.toCodePoints(
                    support.path("segment").path("startIndex").asInt(0));
            int end = offsets.toCodePoints(
                    support.path("segment").path("endIndex").asInt(0));
            for (JsonNode index : support.path("groundingChunkIndices")) {
                cite(index.asInt(-1), start, end);
            }
        }
    }

    /** Emits the pages for which Gemini named no passage. */
    void end() {
        pages.stream().filter(page -> !citedUrls.contains(page.url())).forEach(sink);
    }

    long retainedBytes() {
        return offsets.retainedBytes() + pageBytes;
    }

    private void cite(int index, int start, int end) {
        if (index >= 0 && index < pages.size()) {
            Citation page = pages.get(index);
            citedUrls.add(page.url());
            sink.accept(new Citation(page.url(), page.title(), start, end));
        }
    }
}
