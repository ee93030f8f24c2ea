package io.drover.dialect.codec;

import static io.drover.dialect.codec.JsonSchemaConverter.moveToDescription;
import static io.drover.dialect.codec.JsonSchemaConverter.walk;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.conversation.Tool;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Adapts JSON schemas, in place, to the subset that Anthropic enforces. Bedrock enforces the same subset for every model
 * that has the feature.
 */
public final class ClaudeSchemas {
    private static final Pattern ENFORCED_KEYWORDS = Pattern.compile(
            "type|title|description|default|enum|const|pattern|properties|required|additionalProperties|items"
                    + "|anyOf|allOf|\\$ref|\\$defs|definitions");
    private static final Pattern ENFORCED_FORMATS =
            Pattern.compile("date-time|time|date|duration|email|hostname|uri|ipv4|ipv6|uuid");

    /** Limits how many references are followed. */
    private static final int MAX_REFERENCES = 500;

    private static final int MAX_STRICT_TOOLS = 20;
    private static final int MAX_OPTIONAL_PROPERTIES = 24;
    private static final int MAX_UNIONS = 16;

    private ClaudeSchemas() {}

    /** @throws CallFailure if the schema cannot be enforced */
    public static ObjectNode forOutput(ObjectNode schema) {
        if (!isFinite(schema)) {
            throw FailureKind.INEXPRESSIBLE.because(
                    "its provider takes no output schema with a recursive or external $ref");
        }
        walk(schema, ClaudeSchemas::keepEnforcedKeywords);
        return schema;
    }

    /** The schema of a tool that is not strict may have keywords that cannot be enforced. */
    public static ObjectNode forTool(Tool tool, boolean strict) {
        ObjectNode schema = JsonSchemaConverter.withoutRootCombinators(tool.schema());
        walk(schema, strict ? ClaudeSchemas::keepEnforcedKeywords : JsonSchemaConverter::replaceVendorKeywords);
        return schema;
    }

    /** Returns whether a schema refers neither to itself nor to another document. Only such a schema can be enforced. */
    public static boolean isFinite(ObjectNode schema) {
        return isFinite(schema, schema, new HashMap<>());
    }

    /** @param seen maps each reference found so far to whether it has been followed to its end */
    private static boolean isFinite(ObjectNode root, ObjectNode schema, Map<String, Boolean> seen) {
        List<String> references = new ArrayList<>();
        walk(schema, subschema -> references.add(Json.text(subschema, "$ref")));
        references.removeIf(String::isEmpty);
        for (String reference : references) {
            Boolean ended = seen.putIfAbsent(reference, false);
            boolean finite = ended != null
                    ? ended
                    : seen.size() <= MAX_REFERENCES
                            && reference.startsWith("#/")
                            && root.at(reference.substring(1)) instanceof ObjectNode target
                            && isFinite(root, target, seen);
            if (!finite) {
                return false;
            }
            seen.put(reference, true);
        }
        return true;
    }

    /** All the strict schemas of a request are compiled into one grammar, whose size is limited. */
    public static boolean isWithinGrammarLimits(List<Tool> tools, @Nullable ObjectNode output) {
        List<ObjectNode> strict =
                tools.stream().filter(Tool::strict).map(Tool::schema).toList();
        List<ObjectNode> all = new ArrayList<>();
        Stream.concat(strict.stream(), Stream.ofNullable(output)).forEach(schema -> walk(schema, all::add));
        int optional = all.stream()
                .mapToInt(subschema -> subschema.path("properties").size()
                        - subschema.path("required").size())
                .sum();
        long unions = all.stream()
                .filter(subschema ->
                        subschema.path("type").isArray() || subschema.has("anyOf") || subschema.has("oneOf"))
                .count();
        return strict.size() <= MAX_STRICT_TOOLS && optional <= MAX_OPTIONAL_PROPERTIES && unions <= MAX_UNIONS;
    }

    private static void keepEnforcedKeywords(ObjectNode schema) {
        JsonSchemaConverter.replaceVendorKeywords(schema);
        if (JsonSchemaConverter.allowsType(schema, "object") || schema.has("properties")) {
            if (schema.path("additionalProperties").isObject()) {
                moveToDescription(schema, List.of("additionalProperties"));
            }
            schema.put("additionalProperties", false);
        }
        if (schema.has("oneOf") && !schema.has("anyOf")) {
            schema.set("anyOf", schema.remove("oneOf"));
        }
        schema.remove("$schema");
        moveToDescription(
                schema,
                schema.propertyNames().stream()
                        .filter(keyword -> !isEnforced(schema, keyword))
                        .toList());
    }

    private static boolean isEnforced(ObjectNode schema, String keyword) {
        return switch (keyword) {
            case "format" ->
                ENFORCED_FORMATS.matcher(Json.text(schema, keyword)).matches();
            case "minItems" -> JsonTrees.numberOrNaN(schema.path(keyword)) <= 1;
            default -> ENFORCED_KEYWORDS.matcher(keyword).matches();
        };
    }
}
