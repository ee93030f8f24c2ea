package io.drover.dialect.codec;

import io.drover.dialect.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** The edits that make one provider's JSON schema acceptable to another. They work in place. */
public final class JsonSchemaConverter {
    private static final List<String> COMBINATORS = List.of("anyOf", "oneOf", "allOf");
    private static final List<String> HOLDS_SCHEMAS = List.of(
            "items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not", "if", "then", "else");
    private static final List<String> HOLDS_NAMED_SCHEMAS =
            List.of("properties", "patternProperties", "$defs", "definitions");
    private static final List<String> COUNTS =
            List.of("minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties");
    private static final Pattern ANTHROPICS_KEYWORDS = Pattern.compile(
            "type|title|description|default|enum|const|pattern|properties|required|additionalProperties|items"
                    + "|anyOf|allOf|\\$ref|\\$defs|definitions");
    private static final Pattern ANTHROPICS_FORMATS =
            Pattern.compile("date-time|time|date|duration|email|hostname|uri|ipv4|ipv6|uuid");

    /** Bounds how deep references are followed. */
    private static final int MOST_REFERENCES = 500;

    private static final int MOST_STRICT_TOOLS = 20;
    private static final int MOST_OPTIONAL = 24;
    private static final int MOST_UNIONS = 16;

    private JsonSchemaConverter() {}

    /** Every provider wants an object at the root of a tool's schema, and {@code items} on every array. */
    public static ObjectNode asParameters(@Nullable ObjectNode given) {
        ObjectNode schema = given == null ? Json.object() : given;
        if (!schema.has("type")) {
            schema.put("type", "object");
        }
        if (!schema.has("properties")) {
            schema.putObject("properties");
        }
        walk(schema, each -> {
            if (mayBe(each, "array") && !each.has("items")) {
                each.putObject("items");
            }
        });
        return schema;
    }

    /** From Gemini's own form, with its upper-case types, {@code nullable} and counts in quotes. */
    public static @Nullable ObjectNode fromGemini(@Nullable ObjectNode schema) {
        if (schema != null) {
            walk(schema, each -> {
                // Gemini's Python SDK writes keywords in snake case.
                respell(each, "anyOf");
                COUNTS.forEach(count -> respell(each, count));
                if (each.path("type").isString()) {
                    each.put("type", Json.text(each, "type").toLowerCase(Locale.ROOT));
                }
                COUNTS.stream()
                        .filter(count -> Json.text(each, count).matches("\\d{1,9}"))
                        .forEach(count -> each.put(count, Integer.parseInt(Json.text(each, count))));
                standardise(each);
            });
        }
        return schema;
    }

    /** Anthropic and OpenAI refuse a choice of shapes at the root. Its properties are pooled, and the rule is put in words. */
    public static ObjectNode withPlainRoot(ObjectNode schema) {
        for (String combinator : COMBINATORS) {
            for (ObjectNode branch : JsonTrees.objects(schema.path(combinator))) {
                if (schema.path("properties") instanceof ObjectNode pooled) {
                    branch.path("properties").forEachEntry(pooled::putIfAbsent);
                }
            }
            describe(schema, List.of(combinator));
        }
        return schema;
    }

    /** OpenAI refuses a whole request for one pattern with a Unicode property in it, so that is put in words. */
    public static ObjectNode forOpenAi(ObjectNode schema) {
        walk(schema, each -> {
            String pattern = Json.text(each, "pattern");
            if (pattern.contains("\\p{") || pattern.contains("\\P{")) {
                describe(each, List.of("pattern"));
            }
        });
        return schema;
    }

    /** @param enforced for a strict tool or an output schema, where Anthropic takes only what it can enforce */
    public static ObjectNode forAnthropic(ObjectNode schema, boolean enforced) {
        walk(schema, each -> {
            standardise(each);
            if (enforced) {
                if (mayBe(each, "object") || each.has("properties")) {
                    if (each.path("additionalProperties").isObject()) {
                        describe(each, List.of("additionalProperties"));
                    }
                    each.put("additionalProperties", false);
                }
                if (each.has("oneOf") && !each.has("anyOf")) {
                    each.set("anyOf", each.remove("oneOf"));
                }
                each.remove("$schema");
                describe(
                        each,
                        each.propertyNames().stream()
                                .filter(keyword -> !anthropicEnforces(each, keyword))
                                .toList());
            }
        });
        return schema;
    }

    /** Anthropic enforces no schema that refers to itself or to another document. */
    public static boolean isFinite(ObjectNode schema) {
        return isFinite(schema, schema, new HashMap<>());
    }

    /** @param seen for each reference that has been met, whether it has been followed to its end */
    private static boolean isFinite(ObjectNode root, ObjectNode schema, Map<String, Boolean> seen) {
        List<String> references = new ArrayList<>();
        walk(schema, each -> references.add(Json.text(each, "$ref")));
        references.removeIf(String::isEmpty);
        for (String reference : references) {
            Boolean ended = seen.putIfAbsent(reference, false);
            boolean finite = ended != null
                    ? ended
                    : seen.size() <= MOST_REFERENCES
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

    /** Anthropic compiles all of a request's strict schemas into one grammar, and bounds that. */
    public static boolean fitAnthropicsGrammar(List<ObjectNode> tools, @Nullable ObjectNode output) {
        List<ObjectNode> all = new ArrayList<>();
        Stream.concat(tools.stream(), Stream.ofNullable(output)).forEach(schema -> walk(schema, all::add));
        int optional = all.stream()
                .mapToInt(each ->
                        each.path("properties").size() - each.path("required").size())
                .sum();
        long unions = all.stream()
                .filter(each -> each.path("type").isArray() || each.has("anyOf") || each.has("oneOf"))
                .count();
        return tools.size() <= MOST_STRICT_TOOLS && optional <= MOST_OPTIONAL && unions <= MOST_UNIONS;
    }

    /** Whether OpenAI can enforce it as it stands. */
    public static boolean isStrictForOpenAi(ObjectNode schema) {
        boolean[] strict = {Json.text(schema, "type").equals("object")};
        walk(schema, each -> {
            boolean object = mayBe(each, "object") || each.has("properties");
            boolean closed = !each.path("additionalProperties").booleanValue(true)
                    && each.path("required").size() == each.path("properties").size();
            strict[0] &= (!object || closed)
                    && Stream.of("allOf", "oneOf", "not", "if").noneMatch(each::has);
        });
        return strict[0];
    }

    /** For a model whose provider cannot enforce the format. */
    public static String inWords(@Nullable JsonNode schema) {
        return "Reply with one JSON value and nothing else."
                + (schema == null ? "" : " It must match this JSON schema:\n" + schema);
    }

    private static boolean mayBe(ObjectNode schema, String type) {
        return Json.text(schema, "type").equals(type)
                || schema.path("type").valueStream().anyMatch(StringNode.valueOf(type)::equals);
    }

    private static void respell(ObjectNode schema, String keyword) {
        String spelled = RequestFieldReader.spelling(schema, keyword);
        if (!spelled.equals(keyword)) {
            schema.set(keyword, schema.remove(spelled));
        }
    }

    private static void standardise(ObjectNode schema) {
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
                branches.add(JsonTrees.typed("null"));
            }
        }
        schema.remove(List.of("nullable", "propertyOrdering", "property_ordering", "encrypted"));
    }

    private static boolean anthropicEnforces(ObjectNode schema, String keyword) {
        return switch (keyword) {
            case "format" ->
                ANTHROPICS_FORMATS.matcher(Json.text(schema, keyword)).matches();
            case "minItems" -> JsonTrees.number(schema.path(keyword)) <= 1;
            default -> ANTHROPICS_KEYWORDS.matcher(keyword).matches();
        };
    }

    private static void describe(ObjectNode schema, List<String> keywords) {
        String rules = keywords.stream()
                .filter(schema::has)
                .map(keyword -> " (" + keyword + ": " + schema.get(keyword) + ")")
                .collect(Collectors.joining());
        if (!rules.isEmpty()) {
            keywords.forEach(schema::remove);
            schema.put("description", (Json.text(schema, "description") + rules).strip());
        }
    }

    /** Visits schemas alone, so that a property that is named like a keyword is left as it is. */
    private static void walk(ObjectNode schema, Consumer<ObjectNode> visitor) {
        visitor.accept(schema);
        for (Map.Entry<String, JsonNode> member : schema.properties()) {
            if (HOLDS_SCHEMAS.contains(member.getKey())) {
                JsonTrees.objects(member.getValue()).forEach(inner -> walk(inner, visitor));
            } else if (HOLDS_NAMED_SCHEMAS.contains(member.getKey())) {
                member.getValue().forEach(named -> JsonTrees.objects(named).forEach(inner -> walk(inner, visitor)));
            }
        }
    }
}
