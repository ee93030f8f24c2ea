package io.drover.config;

import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Reads a deployment's {@code extra-body}. Its names and types matter to a provider, and Spring's binder keeps neither,
 * so the whole section travels through the binder as one JSON text.
 */
final class ExtraBodyParser {

    private static final Pattern KEY = Pattern.compile("(?i).*deployments\\[\\d+]\\.extra[-_]?body");
    private static final Pattern JSON_LITERAL =
            Pattern.compile("(?i)true|false|-?(0|[1-9]\\d*)(\\.\\d+)?(e[+-]?\\d+)?");

    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private ExtraBodyParser() {}

    static boolean isExtraBody(String key) {
        return KEY.matcher(key).matches();
    }

    /** Returns whether a scalar that YAML takes for a number or a truth value means the same in JSON. */
    static boolean isJsonLiteral(String text) {
        return JSON_LITERAL.matcher(text).matches();
    }

    /** Writes YAML as JSON. The node must have no cycle, and its names must be scalars. */
    static String toJson(Node node) {
        if (node instanceof MappingNode section) {
            return section.getValue().stream()
                    .map(entry -> StringNode.valueOf(((ScalarNode) entry.getKeyNode()).getValue()) + ":"
                            + toJson(entry.getValueNode()))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        if (node instanceof SequenceNode list) {
            return list.getValue().stream().map(ExtraBodyParser::toJson).collect(Collectors.joining(",", "[", "]"));
        }
        String text = ((ScalarNode) node).getValue();
        if (node.getTag().equals(Tag.NULL)) {
            return "null";
        }
        return !node.getTag().equals(Tag.STR) && isJsonLiteral(text)
                ? text.toLowerCase(Locale.ROOT)
                : StringNode.valueOf(text).toString();
    }

    /** Replaces each string value on its own, so that a quote or a line break in its new text stays text. */
    static String replaceStrings(String json, UnaryOperator<String> replace) {
        return replaceStrings(MAPPER.readTree(json), replace).toString();
    }

    private static JsonNode replaceStrings(JsonNode node, UnaryOperator<String> replace) {
        if (node instanceof ArrayNode list) {
            return list.arrayNode()
                    .addAll(list.valueStream()
                            .map(item -> replaceStrings(item, replace))
                            .toList());
        }
        node.properties().forEach(member -> member.setValue(replaceStrings(member.getValue(), replace)));
        return node.isString() ? StringNode.valueOf(replace.apply(node.asString())) : node;
    }

    static ObjectNode parse(String json) {
        ObjectNode body = MAPPER.readValue(json, ObjectNode.class);
        for (String name : body.propertyNames()) {
            if (DeploymentEntry.isReservedMember(name)) {
                throw new ConfigException("cannot set " + name + ", which Drover sets itself.");
            }
        }
        return body;
    }
}
