package io.drover.dialect.codec;

import io.drover.conversation.Tool;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Maps the name in a model's tool call back to the tool that the caller declared. A resolver lives as long as its reply,
 * so it stores no schemas, and stores nothing for a function that {@link ToolNameMapper} did not rename.
 */
public final class ToolNameResolver {
    /** The part of a tool's declaration that a reply needs. */
    public record ResolvedTool(Tool.Name name, Tool.Kind kind) {}

    private static final int OVERHEAD_BYTES_PER_TOOL = 200;

    private final Map<String, ResolvedTool> byProviderName = new HashMap<>();
    private long retainedBytes;

    public ToolNameResolver(List<Tool> declared) {
        ToolNameMapper mapper = new ToolNameMapper(declared);
        for (Tool tool : declared) {
            String providerName = mapper.providerName(tool.name());
            ResolvedTool resolved = new ResolvedTool(tool.name(), tool.kind());
            if (!resolved.equals(resolve(providerName))) {
                byProviderName.put(providerName, resolved);
                retainedBytes += OVERHEAD_BYTES_PER_TOOL
                        + providerName.length()
                        + 2L * tool.name().length();
            }
        }
    }

    /** Returns the tool with this name. Any other name, even one that the model invented, is a function of that name. */
    public ResolvedTool resolve(String providerName) {
        ResolvedTool known = byProviderName.get(providerName);
        return known != null ? known : new ResolvedTool(Tool.Name.of(providerName), Tool.Kind.FUNCTION);
    }

    /** Returns the approximate heap size of this resolver. */
    long retainedBytes() {
        return retainedBytes;
    }
}
