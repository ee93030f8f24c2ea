package io.drover.dialect.codec;

import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Edits a JSON schema that was written for one provider so that another accepts it. All edits are made in place. */
public final class JsonSchemaConverter {
    private static final List<String> COMBINATORS = List.of("anyOf", "oneOf", "allOf");
    private static final List<String> SUBSCHEMA_KEYWORDS = List.of(
            "items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not", "if", "then", "else");
    private static final List<String> NAMED_SUBSCHEMA_KEYWORDS =
            List.of("properties", "patternProperties", "$defs", "definitions");
    private static final List<String> COUNT_KEYWORDS =
            List.of("minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties");

    private JsonSchemaConverter() {}

    /**
     * Completes a tool's schema, because every provider requires an object at the root and {@code items} on every
     * array.
     */
    public static ObjectNode asParameters(@Nullable ObjectNode given) {
        ObjectNode schema = given == null ? Json.object() : given;
        if (!schema.has("type")) {
            schema.put("type", "object");
        }
        if (!schema.has("properties")) {
            schema.putObject("properties");
        }
        walk(schema, subschema -> {
            if (allowsType(subschema, "array") && !subschema.has("items")) {
                subschema.putObject("items");
            }
        });
        return schema;
    }

    /** Converts Gemini's schema form, with its upper-case types, {@code nullable} and quoted counts, to JSON Schema. */
    public static @Nullable ObjectNode fromGemini(@Nullable ObjectNode schema) {
        if (schema != null) {
            walk(schema, subschema -> {
                // Gemini's Python SDK writes keywords in snake case.
                renameToCamelCase(subschema, "anyOf");
                COUNT_KEYWORDS.forEach(count -> renameToCamelCase(subschema, count));
                if (subschema.path("type").isString()) {
                    subschema.put("type", Json.text(subschema, "type").toLowerCase(Locale.ROOT));
                }
                COUNT_KEYWORDS.stream()
                        .filter(count -> Json.text(subschema, count).matches("\\d{1,9}"))
                        .forEach(count -> subschema.put(count, Integer.parseInt(Json.text(subschema, count))));
                replaceVendorKeywords(subschema);
            });
        }
        return schema;
    }

    /**
     * Removes {@code anyOf}, {@code oneOf} and {@code allOf} from the root, where Anthropic and OpenAI reject them. The
     * properties of the branches are merged, and the rule moves to the description.
     */
    public static ObjectNode withoutRootCombinators(ObjectNode schema) {
        for (String combinator : COMBINATORS) {
            for (ObjectNode branch : JsonTrees.objectsIn(schema.path(combinator))) {
                if (schema.path("properties") instanceof ObjectNode pooled) {
                    branch.path("properties").forEachEntry(pooled::putIfAbsent);
                }
            }
            moveToDescription(schema, List.of(combinator));
        }
        return schema;
    }

    /**
     * Moves each pattern with a Unicode property to the description, because OpenAI rejects the whole request for one.
     */
    public static ObjectNode forOpenAi(ObjectNode schema) {
        walk(schema, subschema -> {
            String pattern = Json.text(subschema, "pattern");
            if (pattern.contains("\\p{") || pattern.contains("\\P{")) {
                moveToDescription(subschema, List.of("pattern"));
            }
        });
        return schema;
    }

    /** Returns whether OpenAI can enforce the schema unchanged. */
    public static boolean isStrictForOpenAi(ObjectNode schema) {
        boolean[] strict = {Json.text(schema, "type").equals("object")};
        walk(schema, subschema -> {
            boolean object = allowsType(subschema, "object") || subschema.has("properties");
            boolean closed = !subschema.path("additionalProperties").booleanValue(true)
                    && subschema.path("required").size()
                            == subschema.path("properties").size();
            strict[0] &= (!object || closed)
                    && Stream.of("allOf", "oneOf", "not", "if").noneMatch(subschema::has);
        });
        return strict[0];
    }

    /** Returns an instruction to reply in JSON, for a model whose provider cannot enforce the format. */
    public static String toPromptInstruction(@Nullable JsonNode schema) {
        return "Reply with one JSON value and nothing else."
                + (schema == null ? "" : " It must match this JSON schema:\n" + schema);
    }

    static boolean allowsType(ObjectNode schema, String type) {
        return Json.text(schema, "type").equals(type)
                || schema.path("type").valueStream().anyMatch(StringNode.valueOf(type)::equals);
    }

    private static void renameToCamelCase(ObjectNode schema, String keyword) {
        String spelled = RequestFieldReader.actualName(schema, keyword);
        if (!spelled.equals(keyword)) {
            schema.set(keyword, schema.remove(spelled));
        }
    }

    static void replaceVendorKeywords(ObjectNode schema) {
        if (schema.path("nullable").booleanValue(false)) {
            if (schema.path("type").isString()) {
                schema.set(
                        "type",
                        Json.MAPPER.createArrayNode().add(schema.get("type")).add("null"));
            }
            if (schema.path("enum") instanceof ArrayNode values) {
                values.addNull();
            }
            if (schema.path("anyOf") instanceof ArrayNode branches) {
                branches.add(JsonTrees.objectOfType("null"));
            }
        }
        schema.remove(List.of("nullable", "propertyOrdering", "property_ordering", "encrypted"));
    }

    static void moveToDescription(ObjectNode schema, List<String> keywords) {
        String rules = keywords.stream()
                .filter(schema::has)
                .map(keyword -> " (" + keyword + ": " + schema.get(keyword) + ")")
                .collect(Collectors.joining());
        if (!rules.isEmpty()) {
            keywords.forEach(schema::remove);
            schema.put("description", (Json.text(schema, "description") + rules).strip());
        }
    }

    /** Visits a schema and its subschemas. A property that is named like a keyword is not mistaken for that keyword. */
    static void walk(ObjectNode schema, Consumer<ObjectNode> visitor) {
        visitor.accept(schema);
        for (Map.Entry<String, JsonNode> member : schema.properties()) {
            if (SUBSCHEMA_KEYWORDS.contains(member.getKey())) {
                JsonTrees.objectsIn(member.getValue()).forEach(inner -> walk(inner, visitor));
            } else if (NAMED_SUBSCHEMA_KEYWORDS.contains(member.getKey())) {
                member.getValue().forEach(named -> JsonTrees.objectsIn(named).forEach(inner -> walk(inner, visitor)));
            }
        }
    }
}
