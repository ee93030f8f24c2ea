package io.drover.dialect.responses;

import io.drover.conversation.HostedTool;
import io.drover.conversation.Usage;
import io.drover.conversation.UsageDetails;
import io.drover.dialect.OpenAiUsageShape;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamEventKind;
import io.drover.dialect.json.JsonCursor;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Scans a Responses reply for its progress, its token counts and its stored id. */
final class ResponsesReplyScanner extends ReplyScanner {
    private static final Map<String, HostedTool> TOOLS_BY_ITEM_TYPE = Map.of(
            "web_search_call",
            HostedTool.WEB_SEARCH,
            "file_search_call",
            HostedTool.FILE_SEARCH,
            "code_interpreter_call",
            HostedTool.CODE_EXECUTION,
            "image_generation_call",
            HostedTool.IMAGE_GENERATION);

    private static final class OutputItem {
        String type = "";
        boolean isFree;
    }

    private String type = "";
    private boolean failed;
    private boolean hasIncompleteReason;
    private long reportedSearches;
    private final Map<HostedTool, Long> finishedToolCalls = new EnumMap<>(HostedTool.class);
    private @Nullable HostedTool toolOfItem;

    @Override
    protected StreamEventKind read(JsonCursor json) {
        type = "";
        failed = false;
        toolOfItem = null;
        json.forEachMember(name -> {
            switch (name) {
                case "type" -> type = json.text();
                case "delta" -> readOutput(json);
                case "output" -> {
                    markAnswered();
                    json.forEachItem(() -> countToolCall(readItem(json, true)));
                }
                case "item" -> toolOfItem = readItem(json, false);
                case "input_tokens" -> markAnswered();
                case "response" -> {
                    markAnswered();
                    json.forEachMember(member -> readResponse(member, json));
                }
                default -> readResponse(name, json);
            }
        });
        if (type.equals("response.output_item.done")) {
            countToolCall(toolOfItem);
        }
        return failed
                ? StreamEventKind.ERROR
                : switch (type) {
                    case "error", "response.failed" -> StreamEventKind.ERROR;
                    case "response.completed", "response.incomplete" -> StreamEventKind.TERMINAL;
                    case "keepalive" -> StreamEventKind.PING;
                    case "response.created", "response.in_progress", "response.queued" -> StreamEventKind.FRAMING;
                    default -> type.startsWith("response.") ? StreamEventKind.CONTENT : StreamEventKind.FRAMING;
                };
    }

    private void readResponse(String member, JsonCursor json) {
        switch (member) {
            case "id" -> setStoredId(json.text());
            case "model" -> readModel(json);
            case "usage" -> readTokenCounts(json);
            case "tool_usage" ->
                json.onMember(
                        "web_search", () -> json.onMember("num_requests", () -> reportedSearches = json.asCount()));
            case "service_tier" -> onServiceTier(json.text());
            case "status" -> readStatus(json.text());
            case "incomplete_details" ->
                json.onMember("reason", () -> {
                    hasIncompleteReason |= !json.text().isEmpty();
                    setFinishReason(json.text());
                });
            case "error" -> failed = !json.isNull();
            default -> {}
        }
    }

    private void readStatus(String status) {
        if (!hasIncompleteReason && !status.equals("in_progress") && !status.equals("queued")) {
            setFinishReason(status);
        }
    }

    /**
     * Reads an output item, and returns the hosted tool whose fee it incurs, if any.
     *
     * @param isNewOutput false in a stream, whose deltas have already been counted as output
     */
    private @Nullable HostedTool readItem(JsonCursor json, boolean isNewOutput) {
        OutputItem item = new OutputItem();
        json.forEachMember(name -> {
            switch (name) {
                case "type" -> item.type = json.text();
                case "status" -> item.isFree |= json.text().equals("failed");
                // Opening a page and looking within it are listed as calls of web search, and have no fee.
                case "action" ->
                    json.onMember("type", () -> item.isFree |= !json.text().equals("search"));
                default -> {
                    if (isNewOutput) {
                        readOutput(name, json);
                    }
                }
            }
        });
        return item.isFree ? null : TOOLS_BY_ITEM_TYPE.get(item.type);
    }

    private void countToolCall(@Nullable HostedTool tool) {
        if (tool != null) {
            finishedToolCalls.merge(tool, 1L, Long::sum);
        }
    }

    @Override
    protected Usage usage() {
        return OpenAiUsageShape.RESPONSES.usageOf(usageFields());
    }

    @Override
    public long reasoningTokens() {
        return OpenAiUsageShape.RESPONSES.reasoningTokensOf(usageFields());
    }

    @Override
    protected UsageDetails.MediaTokens mediaTokens() {
        return OpenAiUsageShape.RESPONSES.mediaTokensOf(usageFields());
    }

    /** The provider's own count of searches may be missing, and a stream that was cut short never has one. */
    @Override
    protected long usesOf(HostedTool tool) {
        long reported = tool == HostedTool.WEB_SEARCH
                ? Math.max(reportedSearches, OpenAiUsageShape.webSearchesOf(usageFields()))
                : 0;
        return reported > 0 ? reported : finishedToolCalls.getOrDefault(tool, 0L);
    }
}
