package io.drover.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.CallFailure;
import io.drover.common.ChatMessageUtils;
import io.drover.common.Digests;
import io.drover.common.FailureKind;
import java.util.HexFormat;
import java.util.List;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** Validates, serialises and hashes the messages of stored conversations. */
public final class StoredMessageJson {
    private static final List<String> ROLES = List.of("system", "developer", "user", "assistant", "tool");
    private static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private StoredMessageJson() {}

    /**
     * Returns the messages if each has a valid role and content.
     *
     * @throws CallFailure naming the first message that could not be sent to a model
     */
    public static List<JsonNode> validate(List<JsonNode> messages) {
        for (int i = 0; i < messages.size(); i++) {
            JsonNode message = messages.get(i);
            JsonNode content = message.path("content");
            if (!ROLES.contains(ChatMessageUtils.roleOf(message))) {
                throw FailureKind.BAD_REQUEST.because(
                        "messages[" + i + "].role must be one of " + String.join(", ", ROLES) + ".");
            }
            if (!content.isString()
                    && !content.isArray()
                    && (message.hasNonNull("content")
                            || !ChatMessageUtils.roleOf(message).equals("assistant"))) {
                throw FailureKind.BAD_REQUEST.because(
                        "messages[" + i + "].content must be a string or a list of parts.");
            }
        }
        return messages;
    }

    /**
     * Hashes the messages as a compact JSON array with each object's keys sorted, so that reformatting an export does
     * not change the hash.
     */
    public static String sha256(List<JsonNode> messages) {
        return HexFormat.of()
                .formatHex(Digests.sha256(MAPPER.writer()
                        .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
                        .writeValueAsBytes(MAPPER.createArrayNode().addAll(messages))));
    }

    /**
     * Serialises a message to bytes first, because that escapes half of a surrogate pair. A database would replace it
     * with a question mark.
     */
    static String write(JsonNode message) {
        return new String(MAPPER.writeValueAsBytes(message), UTF_8);
    }

    /**
     * Serialises the messages with numbers written as {@link #sha256} writes them, which another mapper might not do.
     */
    public static String writeAll(List<JsonNode> messages) {
        return write(MAPPER.createArrayNode().addAll(messages));
    }

    /** Counts the names, values and brackets of a stored message. */
    static long countJsonTokens(String stored) {
        long tokens = 0;
        try (JsonParser parser = MAPPER.createParser(stored)) {
            while (parser.nextToken() != null) {
                tokens++;
            }
        }
        return tokens;
    }

    static JsonNode read(String stored) {
        return MAPPER.readTree(stored);
    }

    public static long bytesOf(List<JsonNode> messages) {
        return messages.stream()
                .mapToLong(message -> MAPPER.writeValueAsBytes(message).length)
                .sum();
    }
}
