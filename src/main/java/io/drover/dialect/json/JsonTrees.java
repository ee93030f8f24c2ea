package io.drover.dialect.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.FailureKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/**
 * Parses and builds JSON trees. Unlike Jackson's own trees, a parsed tree prints every number exactly as it was
 * written.
 */
public final class JsonTrees {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    /** The member that carries malformed tool arguments to a dialect that accepts only a JSON object. */
    private static final String MALFORMED_ARGUMENTS_FIELD = "malformed_arguments";

    private JsonTrees() {}

    /**
     * Parses a request. A body that has passed a scan can still fail here, because a scan skips the strings that it
     * does not need.
     */
    public static ObjectNode parseRequest(byte[] json) {
        return parseRequest(json, RequestStringOffsets.NONE);
    }

    public static ObjectNode parseRequest(byte[] json, RequestStringOffsets rawStrings) {
        return parseObject(json, rawStrings)
                .orElseThrow(() -> FailureKind.BAD_REQUEST.because("The body is not a JSON object in UTF-8."));
    }

    /** Parses one value of a request, which may fail for the same reason. */
    static JsonNode parseRequestMember(byte[] json) {
        try (JsonParser parser = Json.MAPPER.createParser(json)) {
            return parse(parser);
        } catch (JacksonException e) {
            throw FailureKind.BAD_REQUEST.because("The body is not a JSON object in UTF-8.");
        }
    }

    public static ObjectNode parseReply(byte[] json) {
        return parseObject(json, RequestStringOffsets.NONE)
                .orElseThrow(() -> FailureKind.BAD_REPLY.because("The provider's reply is not a JSON object."));
    }

    /** Parses {@code json}, or returns the missing node if it is not JSON. */
    public static JsonNode parseOrMissing(String json) {
        try (JsonParser parser = Json.MAPPER.createParser(json)) {
            return parseDocument(parser, RequestStringOffsets.NONE);
        } catch (JacksonException e) {
            return NODES.missingNode();
        }
    }

    /** Parses a reply that may be plain text, as a transcript may, and gives such text as the member {@code text}. */
    public static ObjectNode objectOrText(byte[] reply) {
        return parseObject(reply, RequestStringOffsets.NONE)
                .orElseGet(() -> Json.object().put("text", new String(reply, UTF_8)));
    }

    /** Parses all of the parser's input. The result is the missing node if that is empty or holds a second value. */
    public static JsonNode parse(JsonParser parser) {
        return parseDocument(parser, RequestStringOffsets.NONE);
    }

    public static ObjectNode parseArguments(String json) {
        if (json.isBlank()) {
            return Json.object();
        }
        return parseOrMissing(json) instanceof ObjectNode object
                ? object
                : Json.object().put(MALFORMED_ARGUMENTS_FIELD, json);
    }

    /** Returns the value of a number node, or NaN for any other node. */
    public static double numberOrNaN(JsonNode node) {
        return node.isNumber() || node.isPojo() ? Double.parseDouble(node.toString()) : Double.NaN;
    }

    /** Returns the objects in an array. A single object counts as an array of one. */
    public static List<ObjectNode> objectsIn(JsonNode node) {
        if (!node.isArray()) {
            return node instanceof ObjectNode only ? List.of(only) : List.of();
        }
        List<ObjectNode> objects = new ArrayList<>(node.size());
        for (JsonNode item : node) {
            if (item instanceof ObjectNode object) {
                objects.add(object);
            }
        }
        return objects;
    }

    public static ObjectNode objectOfType(String type) {
        return Json.object().put("type", type);
    }

    public static ArrayNode stringArray(List<String> texts) {
        ArrayNode list = NODES.arrayNode();
        texts.forEach(list::add);
        return list;
    }

    public static void putUnlessEmpty(ObjectNode into, String name, String text) {
        if (!text.isEmpty()) {
            into.put(name, text);
        }
    }

    public static void setUnlessEmpty(ObjectNode into, String name, JsonNode container) {
        if (!container.isEmpty()) {
            into.set(name, container);
        }
    }

    /** Gives a member another name. If that name has a value already, the member is only removed. */
    public static void rename(ObjectNode holder, String from, String to) {
        JsonNode value = holder.remove(from);
        if (value != null && !holder.hasNonNull(to)) {
            holder.set(to, value);
        }
    }

    private static Optional<ObjectNode> parseObject(byte[] json, RequestStringOffsets rawStrings) {
        try (JsonParser parser = Json.MAPPER.createParser(json)) {
            return parseDocument(parser, rawStrings) instanceof ObjectNode object
                    ? Optional.of(object)
                    : Optional.empty();
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }

    private static JsonNode parseDocument(JsonParser parser, RequestStringOffsets rawStrings) {
        JsonNode tree = parser.nextToken() == null ? NODES.missingNode() : parseValue(parser, rawStrings);
        return parser.nextToken() == null ? tree : NODES.missingNode();
    }

    private static JsonNode parseValue(JsonParser parser, RequestStringOffsets rawStrings) {
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                ObjectNode object = NODES.objectNode();
                for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                    parser.nextToken();
                    object.set(name, parseValue(parser, rawStrings));
                }
                yield object;
            }
            case START_ARRAY -> {
                ArrayNode array = NODES.arrayNode();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    array.add(parseValue(parser, rawStrings));
                }
                yield array;
            }
            case VALUE_STRING -> NODES.stringNode(rawStrings.read(parser));
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.INT
                        ? NODES.numberNode(parser.getIntValue())
                        : numberLiteral(parser);
            case VALUE_NUMBER_FLOAT -> numberLiteral(parser);
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
            default -> NODES.nullNode();
        };
    }

    private static JsonNode numberLiteral(JsonParser parser) {
        return NODES.rawValueNode(new RawValue(parser.getString()));
    }
}
