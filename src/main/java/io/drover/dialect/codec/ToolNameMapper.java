package io.drover.dialect.codec;

import io.drover.common.Digests;
import io.drover.conversation.Tool;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Gives each tool a name that every provider accepts. {@link ToolNameResolver} maps the names back. */
public final class ToolNameMapper {
    private static final Pattern VALID_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_-]{0,63}");
    private static final Pattern INVALID_CHARACTER = Pattern.compile("[^A-Za-z0-9_-]");
    private static final int MAX_CHARS_BEFORE_HASH = 54;

    /** The default namespace of the Responses dialect, which a tool call may omit. */
    private static final String DEFAULT_NAMESPACE = "functions";

    private final Map<Tool.Name, String> providerNames = new HashMap<>();

    public ToolNameMapper(List<Tool> declared) {
        Set<String> usedNames = new HashSet<>();
        for (Tool tool : declared) {
            String name = normalize(tool.name());
            name = usedNames.contains(name) ? withHashSuffix(name, tool.name()) : name;
            usedNames.add(name);
            providerNames.put(tool.name(), name);
        }
    }

    public String providerName(Tool.Name name) {
        String known = providerNames.get(name);
        return known == null ? normalize(name) : known;
    }

    private static String normalize(Tool.Name name) {
        boolean plain = name.namespace().isEmpty() || name.namespace().equals(DEFAULT_NAMESPACE);
        String joined = plain ? name.local() : name.namespace() + "__" + name.local();
        return VALID_NAME.matcher(joined).matches() ? joined : withHashSuffix(joined, name);
    }

    /**
     * Shortens a name and adds a hash. The end of the name is kept, because that is where a long MCP name says what the
     * tool does.
     */
    private static String withHashSuffix(String joined, Tool.Name name) {
        String tail = INVALID_CHARACTER
                .matcher(joined.substring(Math.max(0, joined.length() - MAX_CHARS_BEFORE_HASH)))
                .replaceAll("_");
        return (VALID_NAME.matcher(tail).matches() ? "" : "_") + tail + "_"
                + Digests.sha256Hex(name.namespace() + "\n" + name.local()).substring(0, 8);
    }
}
