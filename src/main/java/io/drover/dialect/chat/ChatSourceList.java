package io.drover.dialect.chat;

import io.drover.conversation.ReplyEvent;
import io.drover.dialect.json.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/**
 * Collects the web pages that Perplexity and xAI list beside a reply's choices. Every chunk may repeat the list. Its
 * order is kept, because the text refers to the pages by number.
 */
final class ChatSourceList {
    private static final int OVERHEAD_BYTES_PER_PAGE = 150;

    private final Map<String, String> titlesByUrl = new LinkedHashMap<>();
    private long retainedBytes;

    void read(JsonNode reply) {
        if (reply.has("citations") || reply.has("search_results")) {
            reply.path("citations").forEach(url -> add(url.stringValue(""), ""));
            reply.path("search_results").forEach(page -> add(Json.text(page, "url"), Json.text(page, "title")));
        }
    }

    void emitTo(Consumer<ReplyEvent> sink) {
        titlesByUrl.forEach((url, title) -> sink.accept(new ReplyEvent.Citation(url, title)));
    }

    long retainedBytes() {
        return retainedBytes;
    }

    private void add(String url, String title) {
        String known = titlesByUrl.get(url);
        if (known == null || (known.isEmpty() && !title.isEmpty())) {
            titlesByUrl.put(url, title);
            retainedBytes += OVERHEAD_BYTES_PER_PAGE + 2L * (url.length() + title.length());
        }
    }
}
