package io.drover.dialect.codec;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.conversation.Part;
import io.drover.conversation.ReasoningEffort;
import io.drover.conversation.Turn;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads the members of one JSON object in a request, and tracks which were read. Unread members are reported as
 * dropped, so that nothing is lost silently.
 */
public final class RequestFieldReader {

    private final JsonNode node;
    private final String path;
    private final boolean acceptsSnakeCase;
    private final List<RequestFieldReader> allReaders;
    private final List<String> readNames = new ArrayList<>(4);

    private final Map<String, RequestFieldReader> children = new HashMap<>();
    private boolean fullyRead;

    private RequestFieldReader(
            JsonNode node, String path, boolean acceptsSnakeCase, List<RequestFieldReader> allReaders) {
        this.node = node;
        this.path = path;
        this.acceptsSnakeCase = acceptsSnakeCase;
        this.allReaders = allReaders;
        allReaders.add(this);
    }

    /**
     * Creates the reader for a whole request.
     *
     * @param acceptsSnakeCase true for Gemini, which also accepts {@code system_instruction} for
     *     {@code systemInstruction}
     */
    public static RequestFieldReader root(JsonNode request, boolean acceptsSnakeCase) {
        return new RequestFieldReader(request, "", acceptsSnakeCase, new ArrayList<>());
    }

    /** Returns a member's name as {@code object} spells it, which may be in camel case or in snake case. */
    public static String actualName(JsonNode object, String camelCase) {
        if (!object.has(camelCase)) {
            for (String name : object.propertyNames()) {
                if (name.indexOf('_') > 0 && name.replace("_", "").equalsIgnoreCase(camelCase)) {
                    return name;
                }
            }
        }
        return camelCase;
    }

    public String pathOf(String name) {
        return path.isEmpty() ? name : path + "." + name;
    }

    public boolean has(String name) {
        return node.hasNonNull(resolveName(name));
    }

    /** Marks a member as read and returns it. The result is the missing node if the member is absent or null. */
    public JsonNode take(String name) {
        String actualName = resolveName(name);
        readNames.add(actualName);
        JsonNode value = node.path(actualName);
        return value.isNull() ? MissingNode.getInstance() : value;
    }

    public JsonNode peek(String name) {
        return node.path(resolveName(name));
    }

    /** Marks every member as read, and returns the object unchanged. */
    public JsonNode takeAll() {
        fullyRead = true;
        return node;
    }

    /** Marks members as read that mean nothing outside their dialect, such as the id of an item. */
    public void ignore(String... names) {
        for (String name : names) {
            readNames.add(resolveName(name));
        }
    }

    /** Marks a member as read if it only restates the default. Any other value is reported as dropped. */
    public void ignoreIfDefault(String name, String defaultValue) {
        if (Json.text(node, resolveName(name)).equals(defaultValue)) {
            ignore(name);
        }
    }

    /** Reads a string, which is empty if the member is absent. */
    public String text(String name) {
        JsonNode value = take(name);
        if (!value.isMissingNode() && !value.isString()) {
            throw malformed(name, "must be a string");
        }
        return value.isString() ? value.stringValue() : "";
    }

    public String requiredText(String name) {
        String text = text(name);
        if (text.isEmpty()) {
            throw malformed(name, "is missing");
        }
        return text;
    }

    /** Reads a string that must be present but may be empty. */
    public String requiredTextOrEmpty(String name) {
        if (!has(name)) {
            throw malformed(name, "is missing");
        }
        return text(name);
    }

    public boolean flag(String name) {
        JsonNode value = take(name);
        if (!value.isMissingNode() && !value.isBoolean()) {
            throw malformed(name, "must be true or false");
        }
        return value.booleanValue(false);
    }

    /** Reads a whole number in any notation, such as {@code 64.0}, and clamps it to the range of an int. */
    public int integer(String name, int ifAbsent) {
        double number = has(name) ? JsonTrees.numberOrNaN(take(name)) : ifAbsent;
        if (number != Math.rint(number)) {
            throw malformed(name, "must be a whole number");
        }
        return (int) number;
    }

    /** Reads a reasoning effort. An unknown level is left unread, so that it is reported as dropped. */
    public @Nullable ReasoningEffort effort(String name) {
        ReasoningEffort effort = ReasoningEffort.fromLabel(text(name)).orElse(null);
        if (effort == null) {
            readNames.removeIf(resolveName(name)::equals);
        }
        return effort;
    }

    /** Reads the role of a message, in a dialect whose names for the roles are the neutral model's. */
    public Turn.Role role() {
        return switch (requiredText("role")) {
            case "system" -> Turn.Role.SYSTEM;
            case "user" -> Turn.Role.USER;
            case "assistant" -> Turn.Role.ASSISTANT;
            default -> throw inexpressible("role");
        };
    }

    /** Reads a list of strings, which is empty if the member is absent. A single string counts as a list of one. */
    public List<String> texts(String name) {
        JsonNode value = take(name);
        List<JsonNode> items =
                value.isArray() || value.isMissingNode() ? value.valueStream().toList() : List.of(value);
        if (!items.stream().allMatch(JsonNode::isString)) {
            throw malformed(name, "must be a string or a list of strings");
        }
        return items.stream().map(JsonNode::stringValue).toList();
    }

    public boolean isText(String name) {
        return node.path(resolveName(name)).isString();
    }

    /** Returns the reader of a nested object. If the member is absent, that reader has no members. */
    public RequestFieldReader object(String name) {
        JsonNode value = take(name);
        if (!value.isMissingNode() && !value.isObject()) {
            throw malformed(name, "must be an object");
        }
        return children.computeIfAbsent(
                name, first -> new RequestFieldReader(value, pathOf(name), acceptsSnakeCase, allReaders));
    }

    /** Reads a list of objects, which is empty if the member is absent. A single object counts as a list of one. */
    public List<RequestFieldReader> list(String name) {
        JsonNode value = take(name);
        List<ObjectNode> objects = JsonTrees.objectsIn(value);
        if (!value.isMissingNode() && !value.isObject() && !(value.isArray() && objects.size() == value.size())) {
            throw malformed(name, "must be a list of objects");
        }
        String inner = pathOf(name);
        List<RequestFieldReader> items = new ArrayList<>(objects.size());
        for (ObjectNode object : objects) {
            items.add(new RequestFieldReader(object, inner, acceptsSnakeCase, allReaders));
        }
        return items;
    }

    /** Reads message content, which may be a string or a list of parts. */
    public List<Part> parts(String name, Function<RequestFieldReader, List<Part>> reader) {
        if (isText(name)) {
            return List.of(new Part.Text(text(name)));
        }
        List<Part> parts = new ArrayList<>(2);
        for (RequestFieldReader part : list(name)) {
            parts.addAll(reader.apply(part));
        }
        return parts;
    }

    public @Nullable ObjectNode schema(String name) {
        return has(name) ? (ObjectNode) object(name).takeAll() : null;
    }

    /**
     * Rejects the request if it has any of these members, which only a provider of the request's own dialect can
     * honour.
     */
    public void rejectIfPresent(String... names) {
        for (String name : names) {
            if (has(name)) {
                throw FailureKind.INEXPRESSIBLE.because(
                        pathOf(name) + " works only with a provider of the request's own dialect");
            }
        }
    }

    public CallFailure malformed(String name, String problem) {
        return FailureKind.BAD_REQUEST.because(pathOf(name) + " " + problem + ".");
    }

    public CallFailure inexpressible(String name) {
        return FailureKind.INEXPRESSIBLE.because(pathOf(name) + " "
                + StringUtils.truncate(node.path(resolveName(name)).toString()) + " has no equivalent in its dialect");
    }

    /** Rejects the request if this object has a member that was not read. */
    public void rejectUnread() {
        rejectIfPresent(unreadNames().toArray(String[]::new));
    }

    /** Reports every unread member, anywhere in the request, as dropped. */
    public void reportUnread(DroppedFields dropped) {
        allReaders.forEach(fields -> fields.unreadNames().forEach(name -> dropped.add(fields.pathOf(name))));
    }

    /**
     * An empty list has no effect and is left out. An empty object is included, because it may switch on a hosted tool.
     */
    private List<String> unreadNames() {
        List<String> names = new ArrayList<>(0);
        for (Map.Entry<String, JsonNode> member : node.properties()) {
            JsonNode value = member.getValue();
            if (!fullyRead
                    && !readNames.contains(member.getKey())
                    && !value.isNull()
                    && !(value.isArray() && value.isEmpty())) {
                names.add(member.getKey());
            }
        }
        return names;
    }

    private String resolveName(String name) {
        return acceptsSnakeCase ? actualName(node, name) : name;
    }
}
