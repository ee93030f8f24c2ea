package io.drover.dialect.gemini;

import io.drover.conversation.ReplyEvent.Citation;
import io.drover.dialect.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes citations as Gemini's {@code groundingMetadata}, which lists each page once and each passage once. */
final class GroundingWriter {
    private record Passage(int start, int end) {}

    private GroundingWriter() {}

    static ObjectNode write(List<Citation> citations, Utf8Offsets offsets) {
        ObjectNode metadata = Json.object();
        ArrayNode chunks = metadata.putArray("groundingChunks");
        Map<String, Integer> indexByUrl = new HashMap<>();
        Map<Passage, ArrayNode> indexesByPassage = new HashMap<>();
        for (Citation citation : citations) {
            if (indexByUrl.putIfAbsent(citation.url(), chunks.size()) == null) {
                chunks.addObject().putObject("web").put("uri", citation.url()).put("title", citation.title());
            }
            if (citation.end() > citation.start()) {
                indexesByPassage
                        .computeIfAbsent(
                                new Passage(citation.start(), citation.end()),
                                passage -> addSupport(metadata, passage, offsets))
                        .add(indexByUrl.get(citation.url()));
            }
        }
        return metadata;
    }

    /** Adds a passage, and returns the empty list for the indexes of its pages. */
    private static ArrayNode addSupport(ObjectNode metadata, Passage passage, Utf8Offsets offsets) {
        ObjectNode support = metadata.withArrayProperty("groundingSupports").addObject();
        support.putObject("segment")
                .put("startIndex", offsets.toBytes(passage.start()))
                .put("endIndex", offsets.toBytes(passage.end()));
        return support.putArray("groundingChunkIndices");
    }
}
