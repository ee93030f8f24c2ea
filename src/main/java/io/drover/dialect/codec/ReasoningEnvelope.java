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
 * Wraps reasoning state with its issuer, to travel in the caller's own slot for it. The wrapping is base64, as Gemini's
 * SDKs require, and it holds the thought's text too, since some clients keep nothing but the slot.
 */
public final class ReasoningEnvelope {
    private static final String MARKER = "drover";

    /** How every wrapping begins. */
    public static final String PREFIX = Base64.getEncoder().encodeToString(MARKER.getBytes(US_ASCII));

    /** What marks the id of a Responses item that Drover made up, and that OpenAI would not know. */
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

    /** None for a provider's own signature, which cannot be meant for another dialect, or for a damaged wrapping. */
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
