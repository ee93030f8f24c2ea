package io.drover.provider.bedrock;

import io.drover.common.ConverseFamily;
import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.json.LazyJsonObject;
import io.drover.provider.anthropic.AnthropicAdapter;
import io.drover.provider.anthropic.BetaFilter;
import io.drover.provider.anthropic.HostedClaudeEditor;
import io.drover.provider.spi.OutgoingRequest;
import io.drover.provider.spi.ProviderAddress;
import io.drover.provider.spi.ProviderRoute;
import io.drover.provider.spi.RequestEditor;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.node.LongNode;
import tools.jackson.databind.node.StringNode;

/** Changes a request in its dialect's usual form into the form that one of Bedrock's routes takes. */
record BedrockRequestEditor(ProviderAddress address, ProviderRoute route) implements RequestEditor {

    private static final HostedClaudeEditor CLAUDE = new HostedClaudeEditor(
            Pattern.compile("web_search_|web_fetch_|code_execution_|advisor_|mcp_toolset"), List.of("url", "file"));
    private static final BetaFilter HEADER_BETAS = new BetaFilter("claude-code");
    private static final BetaFilter BODY_BETAS = new BetaFilter();

    private static final String EAGER_STREAMING = "eager_input_streaming";

    /** The request to count must be one that could be answered, so its cap must be above any thinking budget. */
    private static final int ANSWER_TOKENS_FOR_COUNT = 1024;

    @Override
    public void edit(OutgoingRequest request) {
        if (route.api() == ProviderApi.CONVERSE) {
            moveBetasToConverseFields(request);
            return;
        }
        CLAUDE.edit(request);
        if (address.region().startsWith("us-gov")) {
            request.dropFrom(List.of(request.body().get("thinking")), "thinking", "display");
        }
        if (route.api() == ProviderApi.MESSAGES) {
            HEADER_BETAS.filterHeader(request);
            request.headers().putIfAbsent("anthropic-version", AnthropicAdapter.VERSION);
        } else {
            editForInvoke(request);
        }
    }

    private void moveBetasToConverseFields(OutgoingRequest request) {
        List<String> betas = BODY_BETAS.take(request);
        if (request.capabilities().converseFamilyOf(route.model()).fields() != ConverseFamily.Fields.CLAUDE) {
            betas.forEach(beta -> request.dropped().add(BetaFilter.HEADER + "." + beta));
        } else if (!betas.isEmpty()) {
            request.body()
                    .withObject("additionalModelRequestFields")
                    .putIfAbsent(BetaFilter.FIELD, JsonTrees.stringArray(betas));
        }
    }

    private void editForInvoke(OutgoingRequest request) {
        LazyJsonObject body = request.body();
        body.remove("model");
        body.remove("stream");
        request.dropFrom(JsonTrees.objectsIn(body.getIfMentions("tools", EAGER_STREAMING)), "tools", EAGER_STREAMING);
        request.headers().remove("anthropic-version");
        body.set("anthropic_version", StringNode.valueOf("bedrock-2023-05-31"));
        List<String> betas = BODY_BETAS.take(request);
        if (!betas.isEmpty()) {
            body.set(BetaFilter.FIELD, JsonTrees.stringArray(betas));
        }
        if (route.operation() == Operation.COUNT_TOKENS) {
            long budget = body.get("thinking").path("budget_tokens").asLong(0);
            body.set("max_tokens", LongNode.valueOf(budget + ANSWER_TOKENS_FOR_COUNT));
            String counted = Base64.getEncoder().encodeToString(body.toBytes());
            body.retain();
            body.withObject("input").putObject("invokeModel").put("body", counted);
        }
    }
}
