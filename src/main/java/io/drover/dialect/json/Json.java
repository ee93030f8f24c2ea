package io.drover.dialect.json;

import java.util.function.Consumer;
import org.springframework.util.StringUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.io.JsonStringEncoder;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.ByteArrayBuilder;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Holds the Jackson configuration for request and reply bodies, with a few helpers that use it. */
public final class Json {
    public static final int MAX_DEPTH = 400;

    /** Jackson's limit on string length is lifted, because sizes are already limited where the bytes are read. */
    public static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .maxNestingDepth(MAX_DEPTH)
                            .build())
                    .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
                    .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                    .build())
            .build();

    private Json() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static byte[] toBytes(JsonNode node) {
        return toBytes(node, RequestStringOffsets.NONE);
    }

    public static byte[] toBytes(JsonNode node, RequestStringOffsets rawStrings) {
        return JsonTreeWriter.toBytes(node, rawStrings);
    }

    /** Returns the bytes that {@code writer} generates. It is for JSON that is written too often to be built as a tree. */
    public static byte[] generate(Consumer<JsonGenerator> writer) {
        try (ByteArrayBuilder bytes = new ByteArrayBuilder(256)) {
            try (JsonGenerator json = MAPPER.tokenStreamFactory().createGenerator(ObjectWriteContext.empty(), bytes)) {
                writer.accept(json);
            }
            return bytes.toByteArray();
        }
    }

    /** Returns the text as it is written between the quotes of a JSON string. */
    public static String escape(String text) {
        StringBuilder escaped = new StringBuilder(text.length());
        JsonStringEncoder.getInstance().quoteAsString(text, escaped);
        return escaped.toString();
    }

    /** Returns the text as a JSON string. */
    public static String quote(String text) {
        StringBuilder json = new StringBuilder(text.length() + 2).append('"');
        JsonStringEncoder.getInstance().quoteAsString(text, json);
        return json.append('"').toString();
    }

    /** Describes a syntax error, without Jackson's advice about features that a caller cannot switch on. */
    public static String describeError(JacksonException exception) {
        return StringUtils.truncate(
                exception.getOriginalMessage().replaceFirst("(?s)(: enable `| \\(not recognized as one since).*", ""),
                200);
    }

    /** Returns a member as text, or an empty string if the member is absent, null, an object or an array. */
    public static String text(JsonNode node, String name) {
        JsonNode value = node.path(name);
        // A number that keeps its original notation is a POJO node, which has no text value.
        return value.isPojo() ? value.toString() : value.isValueNode() && !value.isNull() ? value.asString() : "";
    }
}
