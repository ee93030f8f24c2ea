package io.drover.dialect.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.conversation.Part;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.Base64;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;

/**
 * Wraps reasoning state together with its issuer, so that it can travel in the signature field of the caller's dialect.
 * The envelope is base64, as Gemini's SDKs require. It also holds the reasoning text, because some clients keep only
 * that field.
 */
public final class ReasoningEnvelope {
    private static final String MARKER = "drover";

    /** Every envelope begins with this prefix. */
    public static final String PREFIX = Base64.getEncoder().encodeToString(MARKER.getBytes(US_ASCII));

    /** Marks the id of a Responses item that Drover generated, which OpenAI would not recognize. */
    public static final String GENERATED_ID_MARKER = "_drv";

    private ReasoningEnvelope() {}

    public static String wrap(List<Part.Reasoning> reasoningParts) {
        ArrayNode list = Json.MAPPER.createArrayNode();
        reasoningParts.forEach(reasoning -> list.addObject()
                .put("i", reasoning.issuer())
                .put("t", reasoning.text())
                .put("s", reasoning.state()));
        return Base64.getEncoder().encodeToString((MARKER + list).getBytes(UTF_8));
    }

    public static boolean isWrapped(String value) {
        return value.startsWith(PREFIX);
    }

    /**
     * Returns the reasoning in an envelope. The result is empty for a damaged envelope, and for a provider's own
     * signature, which is of no use in another dialect.
     */
    public static List<Part> unwrap(String value) {
        if (!isWrapped(value)) {
            return List.of();
        }
        try {
            byte[] json = Base64.getDecoder()
                    .decode(value.substring(PREFIX.length()).replace('-', '+').replace('_', '/'));
            return JsonTrees.parseOrMissing(new String(json, UTF_8))
                    .valueStream()
                    .<Part>map(entry ->
                            new Part.Reasoning(Json.text(entry, "i"), Json.text(entry, "t"), Json.text(entry, "s")))
                    .toList();
        } catch (IllegalArgumentException e) {
            return List.of();
        }
    }
}
