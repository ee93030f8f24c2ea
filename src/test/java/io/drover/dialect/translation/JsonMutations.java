package io.drover.dialect.translation;

import io.drover.dialect.json.JsonTrees;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Generates variants of a valid JSON document, in each of which one value is replaced by an unexpected one. */
final class JsonMutations {
    private static final List<String> ODD_VALUES = List.of(
            "null", "true", "-1", "1.5", "1e999", "\"\"", "\"odd \\ud83d\"", "[]", "[7,null]", "{}", "{\"odd\":[]}");

    private JsonMutations() {}

    static List<String> of(String json) {
        JsonNode root = JsonTrees.parseOrMissing(json);
        List<String> mutations = new ArrayList<>();
        visit(root, root, mutations);
        return mutations;
    }

    private static void visit(JsonNode root, JsonNode node, List<String> mutations) {
        if (node instanceof ObjectNode object) {
            List.copyOf(object.propertyNames())
                    .forEach(name -> replace(root, object.get(name), value -> object.set(name, value), mutations));
        } else if (node instanceof ArrayNode array) {
            IntStream.range(0, array.size())
                    .forEach(index -> replace(root, array.get(index), value -> array.set(index, value), mutations));
        }
    }

    private static void replace(JsonNode root, JsonNode original, Consumer<JsonNode> put, List<String> mutations) {
        for (String odd : ODD_VALUES) {
            put.accept(JsonTrees.parseOrMissing(odd));
            mutations.add(root.toString().replace("\ud83d", "\\ud83d"));
        }
        put.accept(original);
        visit(root, original, mutations);
    }
}
