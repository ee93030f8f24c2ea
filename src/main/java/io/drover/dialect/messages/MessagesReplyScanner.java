package io.drover.dialect.messages;

import io.drover.conversation.HostedTool;
import io.drover.conversation.Usage;
import io.drover.dialect.ModelUsage;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamEventKind;
import io.drover.dialect.UsageFields;
import io.drover.dialect.json.JsonCursor;
import java.util.Collections;
import java.util.List;

/** Scans a Messages reply for its progress and its token counts, including those of advisor and fallback models. */
final class MessagesReplyScanner extends ReplyScanner {
    /** An advisor's reasoning is hidden, so its output tokens cannot be estimated from its advice. */
    private static final int ESTIMATED_ADVISOR_OUTPUT_TOKENS = 2000;

    private String type = "";
    private List<MessagesUsageIteration> iterations = List.of();
    private int advisorRuns;
    private int searchResults;

    @Override
    protected StreamEventKind read(JsonCursor json) {
        type = "";
        json.forEachMember(name -> {
            switch (name) {
                case "type" -> type = json.text();
                case "usage" -> readTokenCounts(json);
                case "id" -> readResponseId(json);
                case "model" -> readModel(json);
                case "message" -> json.forEachMember(member -> readMessageStart(member, json));
                case "content" -> {
                    markAnswered();
                    readOutput(json);
                }
                case "content_block" -> {
                    markAnswered();
                    json.onMember("type", () -> countBlock(json.text()));
                }
                case "stop_reason" -> setFinishReason(json.text());
                // These are the answers to a token count, at Anthropic and on Bedrock.
                case "input_tokens", "inputTokens" -> markAnswered();
                case "error" -> type = json.isNull() ? type : "error";
                case "delta" ->
                    json.forEachMember(part -> {
                        if (part.equals("stop_reason")) {
                            setFinishReason(json.text());
                        } else if (!part.equals("type") && !part.equals("signature")) {
                            readOutput(json);
                        }
                    });
                default -> {}
            }
        });
        return switch (type) {
            case "content_block_start", "content_block_delta" -> StreamEventKind.CONTENT;
            case "message_delta" -> StreamEventKind.CLOSING;
            case "message_stop" -> StreamEventKind.TERMINAL;
            case "ping" -> StreamEventKind.PING;
            case "error" -> StreamEventKind.ERROR;
            default -> StreamEventKind.FRAMING;
        };
    }

    private void countBlock(String blockType) {
        advisorRuns += blockType.equals("advisor_tool_result") ? 1 : 0;
        searchResults += blockType.equals("web_search_tool_result") ? 1 : 0;
    }

    private void readMessageStart(String member, JsonCursor json) {
        markAnswered();
        switch (member) {
            case "usage" -> readTokenCounts(json);
            case "id" -> readResponseId(json);
            case "model" -> readModel(json);
            case "stop_reason" -> setFinishReason(json.text());
            case "content" -> readOutput(json);
            default -> {}
        }
    }

    /** Also reads the {@code iterations} list, which has the model runs that the totals leave out. */
    @Override
    protected void readTokenCounts(JsonCursor json) {
        super.readTokenCounts(json);
        List<UsageFields> listed = usageFields().items("iterations");
        iterations = listed.isEmpty()
                ? List.of()
                : listed.stream().map(MessagesUsageIteration::of).toList();
    }

    @Override
    protected Usage usage() {
        Usage usage = usageOf(usageFields());
        for (MessagesUsageIteration iteration : iterations) {
            usage = iteration.hasType("compaction") ? usage.plus(iteration.usage()) : usage;
        }
        return usage;
    }

    /** After a fallback, this is the last model that ran, because the totals cover only that model. */
    @Override
    public String model() {
        String model = super.model();
        for (MessagesUsageIteration iteration : iterations) {
            model = iteration.hasType("fallback_message") && !iteration.model().isEmpty() ? iteration.model() : model;
        }
        return model;
    }

    /** Returns the usage of advisors, and of any model that wrote some output before it declined. */
    @Override
    public List<ModelUsage> extraUsage() {
        if (iterations.isEmpty()) {
            // The list arrives at the end of a stream, so the advisor runs of an interrupted stream are estimated.
            return advisorRuns == 0
                    ? List.of()
                    : Collections.nCopies(
                            advisorRuns,
                            new ModelUsage("", Usage.of(usage().totalInput(), ESTIMATED_ADVISOR_OUTPUT_TOKENS), true));
        }
        boolean fellBack = iterations.stream().anyMatch(iteration -> iteration.hasType("fallback_message"));
        return iterations.stream()
                .filter(iteration -> iteration.hasType("advisor_message")
                        || (fellBack
                                && iteration.hasType("message")
                                && iteration.usage().output() > 0
                                && !iteration.model().equals(model())))
                .map(iteration -> new ModelUsage(iteration.model(), iteration.usage(), false))
                .toList();
    }

    @Override
    public long reasoningTokens() {
        return usageFields().section("output_tokens_details").count("thinking_tokens");
    }

    /** The counts arrive with the stop reason, so the searches of an interrupted stream are counted by their results. */
    @Override
    protected long usesOf(HostedTool tool) {
        UsageFields uses = usageFields().section("server_tool_use");
        return switch (tool) {
            case WEB_SEARCH ->
                Math.max(uses.count("web_search_requests"), finishReason().isEmpty() ? searchResults : 0);
            case CODE_EXECUTION -> uses.count("code_execution_requests");
            case FILE_SEARCH, IMAGE_GENERATION -> 0;
        };
    }

    static Usage usageOf(UsageFields usage) {
        long writtenLong = usage.section("cache_creation").count("ephemeral_1h_input_tokens");
        return new Usage(
                usage.count("input_tokens"),
                usage.count("output_tokens"),
                usage.count("cache_read_input_tokens"),
                usage.count("cache_creation_input_tokens") - writtenLong,
                writtenLong);
    }
}
