package io.drover.provider.vertex;

import io.drover.common.Operation;
import io.drover.provider.anthropic.BetaFilter;
import io.drover.provider.anthropic.HostedClaudeEditor;
import io.drover.provider.spi.OutgoingRequest;
import io.drover.provider.spi.RequestEditor;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.node.StringNode;

/** Changes a Messages request into the form in which Vertex takes it for Claude. */
record VertexClaudeEditor(Operation operation) implements RequestEditor {

    /** Vertex has only the first version of web search. */
    private static final HostedClaudeEditor CLAUDE = new HostedClaudeEditor(
            Pattern.compile("web_search_(?!20250305)|web_fetch_|code_execution_|advisor_|mcp_toolset"),
            List.of("file"));

    private static final BetaFilter BETAS = new BetaFilter("claude-code", "web-search");

    @Override
    public void edit(OutgoingRequest request) {
        CLAUDE.edit(request);
        BETAS.filterHeader(request);
        request.headers().remove("anthropic-version");
        request.body().set("anthropic_version", StringNode.valueOf("vertex-2023-10-16"));
        // The path of a token count is the same for all models.
        if (operation != Operation.COUNT_TOKENS) {
            request.body().remove("model");
        }
    }
}
