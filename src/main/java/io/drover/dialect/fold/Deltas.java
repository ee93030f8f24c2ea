package io.drover.dialect.fold;

import io.drover.dialect.json.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;

/** The steps by which the folders add an event's pieces to a reply. */
final class Deltas {
    private Deltas() {}

    /** Appends to a text member. The member becomes a builder, so that many small pieces take linear time. */
    static void append(ObjectNode target, String name, String piece) {
        if (target.get(name) instanceof POJONode node && node.getPojo() instanceof StringBuilder text) {
            text.append(piece);
        } else {
            StringBuilder text = new StringBuilder(Json.text(target, name));
            target.putPOJO(name, text);
            text.append(piece);
        }
    }

    /** Copies the members of {@code source}, except that a null never replaces a value. */
    static void update(ObjectNode target, JsonNode source) {
        source.forEachEntry((name, value) -> {
            if (!value.isNull() || !target.has(name)) {
                target.set(name, value);
            }
        });
    }

    static ObjectNode objectIn(ObjectNode parent, String name) {
        return parent.get(name) instanceof ObjectNode object ? object : parent.putObject(name);
    }

    static ArrayNode arrayIn(ObjectNode parent, String name) {
        return parent.get(name) instanceof ArrayNode array ? array : parent.putArray(name);
    }

    /** Returns the object at an index of a list, or a new last one if there is none. */
    static ObjectNode itemAt(ArrayNode list, int index) {
        return list.get(index) instanceof ObjectNode item ? item : list.addObject();
    }
}
