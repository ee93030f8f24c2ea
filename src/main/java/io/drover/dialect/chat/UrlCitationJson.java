package io.drover.dialect.chat;

import io.drover.conversation.ReplyEvent.Citation;
import io.drover.dialect.json.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads and writes the members of a {@code url_citation}, which are the same in Chat and in Responses. */
public final class UrlCitationJson {
    public static final String TYPE = "url_citation";

    private UrlCitationJson() {}

    /** @param textStart the position in the reply's text from which the citation's indexes count */
    public static Citation read(JsonNode citation, int textStart) {
        return new Citation(
                Json.text(citation, "url"),
                Json.text(citation, "title"),
                textStart + citation.path("start_index").asInt(0),
                textStart + citation.path("end_index").asInt(0));
    }

    public static ObjectNode write(ObjectNode into, Citation citation) {
        return into.put("url", citation.url())
                .put("title", citation.title())
                .put("start_index", citation.start())
                .put("end_index", citation.end());
    }
}
