package io.drover.provider.spi;

import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The body of a provider's error, read leniently from any of the shapes that providers use.
 *
 * @param body the whole body, which need not be JSON
 * @param json the object inside the body that describes the error
 * @param message the error's text, cut to a bounded length, or empty if there is none
 * @param codes all of the error's machine-readable codes, joined by spaces
 */
public record ProviderError(String body, JsonNode json, String message, String codes) {
    private static final int MAX_MESSAGE_CHARS = 2000;

    public static ProviderError parse(String body) {
        JsonNode root = JsonTrees.parseOrMissing(body);
        JsonNode envelope = root.isArray() ? root.path(0) : root.has("response") ? root.path("response") : root;
        JsonNode json = envelope.path("error").isObject() ? envelope.path("error") : envelope;
        String fullMessage = Stream.of("message", "error", "detail")
                .map(name -> Json.text(json, name))
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("");
        String message = fullMessage.substring(0, Math.min(fullMessage.length(), MAX_MESSAGE_CHARS));
        String codes = String.join(
                " ",
                Json.text(json, "type"),
                Json.text(json, "code"),
                Json.text(json.path("details"), "error_code"),
                Json.text(json.path("metadata"), "reason"),
                Json.text(json.path("metadata"), "limit_source"),
                json.path("details").findValues("reason").toString());
        return new ProviderError(body, json, message, codes);
    }

    /** Returns whether the pattern occurs in the error's codes or in its message. */
    public boolean mentions(Pattern pattern) {
        return hasCode(pattern) || pattern.matcher(message).find();
    }

    /**
     * Returns whether the pattern occurs in the error's codes. Unlike the message, the codes never quote the caller.
     */
    public boolean hasCode(Pattern pattern) {
        return pattern.matcher(codes).find();
    }

    /** Leaves the body out, because it may quote a prompt or a key. */
    @Override
    public String toString() {
        return "ProviderError[body hidden]";
    }
}
