package io.drover.dialect.codec;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes every document that differs from a sound one in a single value. */
final class JsonMutations {
    private static final List<String> ODD_VALUES = List.of(
            "null", "true", "-1", "1.5", "1e999", "\"\"", "\"odd \\ud83d\"", "[]", "[7,null]", "{}", "{\"odd\":[]}");

    private JsonMutations() {}

    static List<String> to(String json) {
        JsonNode root = JsonTrees.lenient(json);
        List<String> damaged = new ArrayList<>();
        visit(root, root, damaged);
        return damaged;
    }

    private static void visit(JsonNode root, JsonNode node, List<String> damaged) {
        if (node instanceof ObjectNode object) {
            List.copyOf(object.propertyNames())
                    .forEach(name -> replace(root, object.get(name), value -> object.set(name, value), damaged));
        } else if (node instanceof ArrayNode array) {
            IntStream.range(0, array.size())
                    .forEach(index -> replace(root, array.get(index), value -> array.set(index, value), damaged));
        }
    }

    private static void replace(JsonNode root, JsonNode sound, Consumer<JsonNode> put, List<String> damaged) {
        for (String odd : ODD_VALUES) {
            put.accept(JsonTrees.lenient(odd));
            damaged.add(root.toString().replace("\ud83d", "\\ud83d"));
        }
        put.accept(sound);
        visit(root, sound, damaged);
    }
}
