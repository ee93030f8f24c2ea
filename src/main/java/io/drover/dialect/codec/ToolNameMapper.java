package io.drover.dialect.codec;

import io.drover.common.Digests;
import io.drover.conversation.Tool;
import io.drover.dialect.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Gives each tool a name that every provider takes, and finds the tool again when a model calls it. */
public final class ToolNameMapper {
    private static final Pattern FITS = Pattern.compile("[A-Za-z_][A-Za-z0-9_-]{0,63}");
    private static final int KEPT_BEFORE_HASH = 54;

    /** Responses' default namespace, which a call may leave out. */
    private static final String DEFAULT_NAMESPACE = "functions";

    private final Map<Tool.Name, String> wireNames = new HashMap<>();
    private final Map<String, Tool> tools = new HashMap<>();

    public ToolNameMapper(List<Tool> declared) {
        for (Tool tool : declared) {
            String name = fitted(tool.name());
            name = tools.containsKey(name) ? hashed(name, tool.name()) : name;
            tools.put(name, tool);
            wireNames.put(tool.name(), name);
        }
    }

    public String wireName(Tool.Name name) {
        String known = wireNames.get(name);
        return known == null ? fitted(name) : known;
    }

    /** For reading a reply, which may stream for minutes, and must not keep every schema in memory meanwhile. */
    static ToolNameMapper withoutSchemas(List<Tool> declared) {
        return new ToolNameMapper(
                declared.stream().map(tool -> bare(tool.name(), tool.kind())).toList());
    }

    /** A name that the model made up stands for a function of that name. */
    public Tool tool(String wireName) {
        Tool known = tools.get(wireName);
        return known != null ? known : bare(Tool.Name.of(wireName), Tool.Kind.FUNCTION);
    }

    private static Tool bare(Tool.Name name, Tool.Kind kind) {
        return new Tool(name, "", Json.object(), false, kind);
    }

    private static String fitted(Tool.Name name) {
        boolean plain = name.namespace().isEmpty() || name.namespace().equals(DEFAULT_NAMESPACE);
        String joined = plain ? name.local() : name.namespace() + "__" + name.local();
        return FITS.matcher(joined).matches() ? joined : hashed(joined, name);
    }

    /** It keeps the end, where a long MCP name says what the tool does. */
    private static String hashed(String joined, Tool.Name name) {
        String kept = joined.substring(Math.max(0, joined.length() - KEPT_BEFORE_HASH))
                .replaceAll("[^A-Za-z0-9_-]", "_");
        return (kept.matches("[A-Za-z_].*") ? "" : "_") + kept + "_"
                + Digests.sha256Hex(name.namespace() + "\n" + name.local()).substring(0, 8);
    }
}
