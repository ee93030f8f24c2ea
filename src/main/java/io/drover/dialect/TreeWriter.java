package io.drover.dialect;

import java.util.Map;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.util.ByteArrayBuilder;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Writes a tree as Jackson would, but hands it text as arrays, which it encodes faster than strings. */
final class TreeWriter {
    private final JsonGenerator json;
    private char[] text = new char[64];

    private TreeWriter(JsonGenerator json) {
        this.json = json;
    }

    static byte[] bytes(JsonNode tree) {
        try (ByteArrayBuilder bytes = new ByteArrayBuilder(256)) {
            try (JsonGenerator json =
                    Json.MAPPER.tokenStreamFactory().createGenerator(ObjectWriteContext.empty(), bytes)) {
                new TreeWriter(json).write(tree);
            }
            return bytes.toByteArray();
        }
    }

    private void write(JsonNode node) {
        if (node instanceof StringNode string) {
            write(string.stringValue());
        } else if (node instanceof ObjectNode object) {
            json.writeStartObject();
            for (Map.Entry<String, JsonNode> member : object.properties()) {
                json.writeName(member.getKey());
                write(member.getValue());
            }
            json.writeEndObject();
        } else if (node instanceof ArrayNode array) {
            json.writeStartArray();
            array.forEach(this::write);
            json.writeEndArray();
        } else if (node instanceof IntNode number) {
            json.writeNumber(number.intValue());
        } else if (node.isNull()) {
            json.writeNull();
        } else {
            json.writeRawValue(node.toString());
        }
    }

    private void write(String string) {
        if (string.length() > text.length) {
            text = new char[string.length()];
        }
        string.getChars(0, string.length(), text, 0);
        json.writeString(text, 0, string.length());
    }
}
