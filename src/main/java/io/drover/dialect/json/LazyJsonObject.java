package io.drover.dialect.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * An editable JSON object that parses a member only when it is asked for. All other members keep their bytes, so a small
 * edit of a large request costs little more than a copy.
 */
public final class LazyJsonObject {

    private final byte[] source;
    private final Consumer<byte[]> beforeParsing;

    /** Each value is a {@link ByteRange} of the source, other bytes, or a {@link JsonNode}. */
    private final Map<String, Object> members = new LinkedHashMap<>();

    private boolean mayBeEdited;

    /** Creates an object whose members are read as bytes or as text, so that no memory has to be reserved. */
    public LazyJsonObject(byte[] source) {
        this(source, member -> {});
    }

    /**
     * @param source an object that is known to be valid JSON
     * @param beforeParsing is given each member's bytes before they become a tree, so that it can reserve the memory
     */
    public LazyJsonObject(byte[] source, Consumer<byte[]> beforeParsing) {
        this.source = source;
        this.beforeParsing = beforeParsing;
        try (JsonCursor json = JsonCursor.truncatingLongStrings(source, 0, source.length)) {
            json.forEachMember(name -> members.put(name, new ByteRange(json.startOffset(), json.skipToEnd())));
        }
    }

    public boolean has(String name) {
        return members.containsKey(name);
    }

    /** Returns a member, or the missing node. Changes to the tree are changes to this object. */
    public JsonNode get(String name) {
        if (has(name) && !(members.get(name) instanceof JsonNode)) {
            byte[] bytes = getBytes(name);
            beforeParsing.accept(bytes);
            set(name, JsonTrees.parseRequestMember(bytes));
        }
        return (JsonNode) members.getOrDefault(name, MissingNode.getInstance());
    }

    /** Returns a member as JSON, without parsing it. An absent member is {@code null} in JSON. */
    public byte[] getBytes(String name) {
        Object value = members.getOrDefault(name, NullNode.getInstance());
        return ByteBufUtil.getBytes(Unpooled.wrappedBuffer(bytesOf(value)));
    }

    /** Returns a member that is a string, or else an empty string. No tree is built of any other value. */
    public String getText(String name) {
        byte[] bytes = getBytes(name);
        try (JsonCursor json = JsonCursor.truncatingLongStrings(bytes, 0, bytes.length)) {
            return json.text();
        }
    }

    /**
     * Returns a member if one of these words may be a name or a whole string in it, and otherwise the missing node. This
     * saves parsing a member that cannot need an edit.
     */
    public JsonNode getIfMentions(String name, String... words) {
        boolean mayMention = !(members.get(name) instanceof ByteRange range)
                || Arrays.stream(words).anyMatch(word -> contains(range, '"' + word + '"'));
        return mayMention ? get(name) : MissingNode.getInstance();
    }

    /** Returns a member that is an object. Any other value is first replaced by an empty object. */
    public ObjectNode withObject(String name) {
        ObjectNode object = get(name) instanceof ObjectNode existing ? existing : Json.object();
        set(name, object);
        return object;
    }

    public void set(String name, JsonNode value) {
        mayBeEdited = true;
        members.put(name, value);
    }

    /** @param json a value that is known to be valid JSON */
    public void setBytes(String name, byte[] json) {
        mayBeEdited = true;
        members.put(name, json);
    }

    /** Returns whether there was such a member. */
    public boolean remove(String name) {
        mayBeEdited |= has(name);
        return members.remove(name) != null;
    }

    /** Removes every member but these. */
    public void retain(String... names) {
        mayBeEdited |= members.keySet().retainAll(List.of(names));
    }

    /** Applies a JSON merge patch (RFC 7396): objects are merged, a null removes a member, and all else replaces it. */
    public void merge(ObjectNode patch) {
        patch.forEachEntry((name, value) -> {
            if (value.isNull()) {
                remove(name);
            } else {
                set(name, merged(value.isObject() ? get(name) : MissingNode.getInstance(), value));
            }
        });
    }

    public byte[] toBytes() {
        if (!mayBeEdited) {
            return source;
        }
        List<ByteBuffer> pieces = new ArrayList<>();
        members.forEach((name, value) -> {
            pieces.add(UTF_8.encode((pieces.isEmpty() ? "{" : ",") + StringNode.valueOf(name) + ":"));
            pieces.add(bytesOf(value));
        });
        pieces.add(UTF_8.encode(pieces.isEmpty() ? "{}" : "}"));
        return ByteBufUtil.getBytes(Unpooled.wrappedBuffer(pieces.toArray(ByteBuffer[]::new)));
    }

    private ByteBuffer bytesOf(Object value) {
        if (value instanceof ByteRange range) {
            return ByteBuffer.wrap(source, range.from(), range.to() - range.from());
        }
        return ByteBuffer.wrap(value instanceof JsonNode tree ? Json.toBytes(tree) : (byte[]) value);
    }

    private boolean contains(ByteRange range, String text) {
        return ByteBufUtil.indexOf(
                        Unpooled.wrappedBuffer(text.getBytes(UTF_8)),
                        Unpooled.wrappedBuffer(source, range.from(), range.to() - range.from()))
                >= 0;
    }

    private static JsonNode merged(JsonNode target, JsonNode patch) {
        if (!patch.isObject()) {
            return patch.deepCopy();
        }
        ObjectNode object = target instanceof ObjectNode existing ? existing : Json.object();
        patch.forEachEntry((name, value) -> {
            if (value.isNull()) {
                object.remove(name);
            } else {
                object.set(name, merged(object.path(name), value));
            }
        });
        return object;
    }
}
