package io.drover.dialect.embeddings;

import io.drover.common.Dialect;
import io.drover.dialect.json.JsonCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A form in which providers take texts and return their vectors. */
public enum EmbeddingsFormat {
    OPENAI(Integer.MAX_VALUE, "", ""),
    GEMINI(100, "", "embeddings/*/values"),
    VERTEX_PREDICT(250, "predictions/*/embeddings/statistics/token_count", "predictions/*/embeddings/values"),
    VERTEX_EMBED_CONTENT(1, "usageMetadata/promptTokenCount", "embedding/values"),
    BEDROCK_TITAN(1, "inputTextTokenCount", "embedding"),
    BEDROCK_NOVA(1, "", "embeddings/*/embedding"),
    BEDROCK_COHERE(96, "", "embeddings/float/* embeddings/*");

    private final int maxTexts;
    private final String tokensPath;
    private final String vectorPaths;

    /**
     * @param tokensPath the place of a cloud's token counts in its reply; empty if they are elsewhere
     * @param vectorPaths the places at which a reply may have its vectors, joined by spaces. OpenAI numbers its
     *     vectors, so they are read in another way.
     */
    EmbeddingsFormat(int maxTexts, String tokensPath, String vectorPaths) {
        this.maxTexts = maxTexts;
        this.tokensPath = tokensPath;
        this.vectorPaths = vectorPaths;
    }

    /** Returns the format of a dialect's own embeddings route. */
    public static EmbeddingsFormat of(Dialect dialect) {
        return dialect == Dialect.GEMINI ? GEMINI : OPENAI;
    }

    /** Returns the most texts that one request may have. */
    public int maxTexts() {
        return maxTexts;
    }

    /** Returns whether only a cloud has this format, so that no dialect's scanner can read its replies. */
    public boolean isCloudOnly() {
        return this != OPENAI && this != GEMINI;
    }

    boolean takesTaskType() {
        return this != OPENAI && this != BEDROCK_TITAN;
    }

    String tokensPath() {
        return tokensPath;
    }

    /** Returns a reply's vectors as they are written, because their trees would be huge. */
    List<String> readVectors(byte[] reply) {
        if (this == OPENAI) {
            return readIndexedVectors(reply);
        }
        List<String> vectors = new ArrayList<>();
        for (String path : vectorPaths.split(" ", -1)) {
            try (JsonCursor json = new JsonCursor(reply, 0, reply.length)) {
                json.forEachAt(path, () -> {
                    if (json.isArray()) {
                        vectors.add(json.rawValue());
                    }
                });
            }
        }
        return vectors;
    }

    private static List<String> readIndexedVectors(byte[] reply) {
        Map<Long, String> vectors = new TreeMap<>();
        try (JsonCursor json = new JsonCursor(reply, 0, reply.length)) {
            json.forEachAt("data/*", () -> {
                long[] index = {vectors.size()};
                List<String> vector = new ArrayList<>(1);
                json.forEachMember(name -> {
                    if (name.equals("index")) {
                        index[0] = json.asCount();
                    } else if (name.equals("embedding") && (json.isArray() || json.isText())) {
                        vector.add(json.rawValue());
                    }
                });
                vector.forEach(found -> vectors.put(index[0], found));
            });
        }
        return List.copyOf(vectors.values());
    }
}
