package io.drover.dialect.json;

import org.springframework.util.StringUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The one Jackson set-up for wire bodies. */
public final class Json {
    public static final int MAX_DEPTH = 400;

    /** Sizes are bounded where the bytes are read, so Jackson's own cap on strings is lifted. */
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
        return toBytes(node, RawStringIndex.NONE);
    }

    public static byte[] toBytes(JsonNode node, RawStringIndex rawStrings) {
        return JsonTreeWriter.toBytes(node, rawStrings);
    }

    /** Its names, values and brackets, as far as it is JSON. */
    public static long countJsonTokens(byte[] json) {
        return countJsonTokens(MAPPER.createParser(json));
    }

    /** Closes the parser. */
    public static long countJsonTokens(JsonParser parser) {
        long tokens = 0;
        try (parser) {
            while (parser.nextToken() != null) {
                tokens++;
            }
            return tokens;
        } catch (JacksonException e) {
            return tokens;
        }
    }

    /** What is wrong with some JSON, without Jackson's advice on features that no caller can switch on. */
    public static String describeError(JacksonException exception) {
        return StringUtils.truncate(
                exception.getOriginalMessage().replaceFirst("(?s)(: enable `| \\(not recognized as one since).*", ""),
                200);
    }

    /** The member as text; empty if it is absent, null or a container. */
    public static String text(JsonNode node, String name) {
        JsonNode value = node.path(name);
        // A number that is kept as it was written is a POJO, which has no text of its own.
        return value.isPojo() ? value.toString() : value.isValueNode() && !value.isNull() ? value.asString() : "";
    }
}
