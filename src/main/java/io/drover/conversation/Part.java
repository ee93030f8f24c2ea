package io.drover.conversation;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One piece of a turn: text, media, reasoning, a tool call or a tool result. */
public sealed interface Part {
    /**
     * Plain text.
     *
     * @param cacheControl the {@code cache_control} value that the caller put on this text
     */
    record Text(String text, @Nullable JsonNode cacheControl) implements Part {
        public static final String CACHE_CONTROL_FIELD = "messages.content.cache_control";

        public Text(String text) {
            this(text, null);
        }
    }

    /**
     * An image, a recording, a video or a document. Either {@code base64} or {@code url} is set, and unknown values are
     * empty.
     */
    record Media(Modality modality, String mediaType, String base64, String url, String fileName) implements Part {
        public String fileNameOr(String defaultName) {
            return fileName.isEmpty() ? defaultName : fileName;
        }

        public String asUrl() {
            return url.isEmpty() ? "data:" + mediaType + ";base64," + base64 : url;
        }
    }

    /**
     * A model's reasoning, which may be sent back only to the issuer that produced it.
     *
     * @param state the data that the issuer needs back with the text, such as a signature; empty if there is none
     */
    record Reasoning(String issuer, String text, String state) implements Part {
        /**
         * Begins the state of redacted reasoning, which has opaque data in place of text and a signature. No signature
         * begins with it, because base64 has no colon.
         */
        public static final String REDACTED_PREFIX = "redacted:";

        /** Returns null unless the reasoning is redacted. */
        public @Nullable String redactedData() {
            return state.startsWith(REDACTED_PREFIX) ? state.substring(REDACTED_PREFIX.length()) : null;
        }
    }

    /**
     * A model's call of a tool.
     *
     * @param arguments the JSON as the model wrote it, which may be malformed
     */
    record ToolCall(String id, Tool.Name name, String arguments) implements Part {}

    record ToolResult(String callId, List<Part> content, boolean error) implements Part {}

    default boolean isBlankText() {
        return this instanceof Text text && text.text().isBlank();
    }

    static <P extends Part> List<P> ofType(List<Part> parts, Class<P> type) {
        List<P> found = new ArrayList<>();
        for (Part part : parts) {
            if (type.isInstance(part)) {
                found.add(type.cast(part));
            }
        }
        return found;
    }

    static String textOf(List<Part> parts) {
        List<Text> texts = ofType(parts, Text.class);
        return texts.size() == 1
                ? texts.get(0).text()
                : texts.stream().map(Text::text).collect(Collectors.joining("\n\n"));
    }
}
