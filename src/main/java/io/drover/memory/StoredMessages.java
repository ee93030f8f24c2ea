package io.drover.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.ChatMessages;
import io.drover.common.Digests;
import io.drover.common.FailureKind;
import java.util.HexFormat;
import java.util.List;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** Messages as they are checked, stored and summed. */
public final class StoredMessages {
    private static final List<String> ROLES = List.of("system", "developer", "user", "assistant", "tool");
    private static final JsonMapper MAPPER = JsonMapper.builder(tools.jackson.core.json.JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private StoredMessages() {}

    /** @throws CallFailure that names the first one that no model could be sent */
    public static List<JsonNode> validate(List<JsonNode> messages) {
        for (int i = 0; i < messages.size(); i++) {
            JsonNode message = messages.get(i);
            JsonNode content = message.path("content");
            if (!ROLES.contains(ChatMessages.roleOf(message))) {
                throw FailureKind.BAD_REQUEST.because(
                        "messages[" + i + "].role must be one of " + String.join(", ", ROLES) + ".");
            }
            if (!content.isString()
                    && !content.isArray()
                    && (message.hasNonNull("content")
                            || !ChatMessages.roleOf(message).equals("assistant"))) {
                throw FailureKind.BAD_REQUEST.because(
                        "messages[" + i + "].content must be a string or a list of parts.");
            }
        }
        return messages;
    }

    /** Of the compact JSON array with each object's keys sorted, so a tool that reformats an export does not change it. */
    public static String sha256(List<JsonNode> messages) {
        return HexFormat.of()
                .formatHex(Digests.sha256(MAPPER.writer()
                        .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
                        .writeValueAsBytes(MAPPER.createArrayNode().addAll(messages))));
    }

    /** By way of bytes, in which half of a surrogate pair is escaped; a database would put a question mark for it. */
    static String write(JsonNode message) {
        return new String(MAPPER.writeValueAsBytes(message), UTF_8);
    }

    /** With numbers spelled as {@link #sha256} spells them, which another mapper need not do. */
    public static String writeAll(List<JsonNode> messages) {
        return write(MAPPER.createArrayNode().addAll(messages));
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
