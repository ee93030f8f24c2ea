package io.drover.dialect.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.conversation.Part;
import io.drover.dialect.Json;
import java.util.Base64;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;

/**
 * Wraps reasoning state with its issuer, to travel in the caller's own slot for it. The wrapping is base64, as Gemini's
 * SDKs require, and it holds the thought's text too, since some clients keep nothing but the slot.
 */
public final class ReasoningEnvelope {
    private static final String MARK = "drover";

    /** How every wrapping begins. */
    public static final String PREFIX = Base64.getEncoder().encodeToString(MARK.getBytes(US_ASCII));

    /** What marks the id of a Responses item that Drover made up, and that OpenAI would not know. */
    public static final String OWN_ID = "_drv";

    private ReasoningEnvelope() {}

    public static String wrap(List<Part.Reasoning> thoughts) {
        ArrayNode list = Json.MAPPER.createArrayNode();
        thoughts.forEach(thought -> list.addObject()
                .put("i", thought.issuer())
                .put("t", thought.text())
                .put("s", thought.state()));
        return Base64.getEncoder().encodeToString((MARK + list).getBytes(UTF_8));
    }

    public static boolean isWrapped(String slot) {
        return slot.startsWith(PREFIX);
    }

    /** None for a provider's own signature, which cannot be meant for another dialect, or for a damaged wrapping. */
    public static List<Part> unwrap(String slot) {
        if (!isWrapped(slot)) {
            return List.of();
        }
        try {
            byte[] json = Base64.getDecoder()
                    .decode(slot.substring(PREFIX.length()).replace('-', '+').replace('_', '/'));
            return JsonTrees.lenient(new String(json, UTF_8))
                    .valueStream()
                    .<Part>map(entry ->
                            new Part.Reasoning(Json.text(entry, "i"), Json.text(entry, "t"), Json.text(entry, "s")))
                    .toList();
        } catch (IllegalArgumentException e) {
            return List.of();
        }
    }
}
