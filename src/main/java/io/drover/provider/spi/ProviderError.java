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
        JsonNode json = errorObjectOf(JsonTrees.parseOrMissing(body));
        String message = messageOf(json);
        // OpenRouter's own message says only that a provider failed, and what that provider said is further down.
        String relayed = Json.text(json.path("metadata"), "raw");
        if (!relayed.isEmpty()) {
            String inner = messageOf(errorObjectOf(JsonTrees.parseOrMissing(relayed)));
            message += ": " + (inner.isEmpty() ? relayed : inner);
        }
        String codes = String.join(
                " ",
                Json.text(json, "type"),
                Json.text(json, "code"),
                Json.text(json, "status_code"),
                Json.text(json, "__type"),
                Json.text(json.path("Output"), "__type"),
                Json.text(json.path("innererror"), "code"),
                Json.text(json.path("details"), "error_code"),
                Json.text(json.path("metadata"), "reason"),
                Json.text(json.path("metadata"), "limit_source"),
                json.path("details").findValues("reason").toString());
        return new ProviderError(
                body, json, message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS)), codes);
    }

    /** Adds the code that a header gives, as AWS's {@code x-amzn-ErrorType} does. */
    public ProviderError withCode(String code) {
        return new ProviderError(body, json, message, codes + " " + code);
    }

    /** Vertex may put its envelope in an array, Responses puts it in a response, and MiniMax calls it base_resp. */
    private static JsonNode errorObjectOf(JsonNode root) {
        JsonNode envelope = root.isArray() ? root.path(0) : root.has("response") ? root.path("response") : root;
        return Stream.of("error", "base_resp")
                .map(envelope::path)
                .filter(JsonNode::isObject)
                .findFirst()
                .orElse(envelope);
    }

    /** A server that is built on FastAPI gives a list of complaints in place of a text. */
    private static String messageOf(JsonNode error) {
        return Stream.of("message", "Message", "error", "detail", "status_msg")
                .map(name -> error.path(name).isContainer() ? error.path(name).toString() : Json.text(error, name))
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse(Json.text(error.path("Output"), "__type"));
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

    /**
     * Returns whether the message begins with the pattern. A rule that takes a key out of service must use this method,
     * because the rest of a message may quote the caller.
     */
    public boolean beginsWith(Pattern pattern) {
        // The error for an unknown field begins with the field's name, which the caller chooses.
        return pattern.matcher(message).lookingAt() && !body.contains("Extra inputs");
    }

    /** Leaves the body out, because it may quote a prompt or a key. */
    @Override
    public String toString() {
        return "ProviderError[body hidden]";
    }
}
