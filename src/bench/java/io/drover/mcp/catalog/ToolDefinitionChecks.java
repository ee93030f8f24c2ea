package io.drover.mcp.catalog;

import static io.drover.fuzz.Fuzzing.require;

import io.drover.mcp.protocol.ParamHeaders;
import tools.jackson.databind.JsonNode;

/** The part of the fuzz target {@code mcpreply} that stores a tool's definition, which must not then count as changed. */
public final class ToolDefinitionChecks {

    private ToolDefinitionChecks() {}

    public static void check(JsonNode tool) {
        if (tool.isObject()) {
            ToolDefinition definition = ToolDefinition.of(tool);
            require(ToolDefinition.of(definition.tree()).equals(definition), "A stored definition has changed");
            require(definition.promptTokens() > 0, "A tool takes no tokens");
            ParamHeaders.of(tool).valuesFor(tool.path("inputSchema").path("default"));
        }
    }
}
