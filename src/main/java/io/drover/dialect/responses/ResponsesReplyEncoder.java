package io.drover.dialect.responses;

import io.drover.common.Ids;
import io.drover.conversation.ReplyEvent;
import io.drover.conversation.Tool;
import io.drover.conversation.Usage;
import io.drover.dialect.chat.UrlCitationJson;
import io.drover.dialect.codec.ContentBlock;
import io.drover.dialect.codec.EncoderContext;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.codec.ReplyEncoder;
import io.drover.dialect.codec.ToolNameResolver.ResolvedTool;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Encodes neutral events as a Responses reply for the caller. Each item is repeated in full in its
 * {@code output_item.done} event, because Codex acts only on that event.
 */
final class ResponsesReplyEncoder extends ReplyEncoder {
    private final String idSuffix = Ids.next(ReasoningEnvelope.GENERATED_ID_MARKER);
    private final long created = Instant.now().getEpochSecond();
    private long sequence;

    ResponsesReplyEncoder(EncoderContext context) {
        super(context);
    }

    @Override
    protected boolean repeatsText() {
        return true;
    }

    @Override
    protected void onBegin() {
        ObjectNode response = responseJson("in_progress");
        send(newEvent("created").set("response", response));
        send(newEvent("in_progress").set("response", response));
    }

    @Override
    protected void onBlockStart(ContentBlock block) {
        send(newEvent("output_item.added").put("output_index", block.index()).set("item", itemJson(block, false)));
        if (block.kind() != ContentBlock.Kind.TOOL_CALL) {
            send(itemEvent(partEventType(block) + ".added", block).set("part", partJson(block)));
        }
    }

    @Override
    protected void onBlockDelta(ContentBlock block, String delta) {
        send(withLogprobs(itemEvent(textEventType(block) + ".delta", block).put("delta", delta), block));
    }

    @Override
    protected void onBlockEnd(ContentBlock block) {
        int index = 0;
        for (JsonNode annotation : annotationsJson(block)) {
            send(itemEvent("output_text.annotation.added", block)
                    .put("annotation_index", index++)
                    .set("annotation", annotation));
        }
        if (block.kind() != ContentBlock.Kind.TOOL_CALL) {
            send(withLogprobs(
                    itemEvent(textEventType(block) + ".done", block)
                            .put(block.kind() == ContentBlock.Kind.REFUSAL ? "refusal" : "text", block.text()),
                    block));
            send(itemEvent(partEventType(block) + ".done", block).set("part", partJson(block)));
        } else if (block.isStreamable()) {
            send(itemEvent(textEventType(block) + ".done", block)
                    .put("name", block.tool().name().local())
                    .put("arguments", block.arguments()));
        } else if (block.tool().kind() == Tool.Kind.FREE_TEXT) {
            send(itemEvent("custom_tool_call_input.delta", block).put("delta", block.freeTextInput()));
            send(itemEvent("custom_tool_call_input.done", block).put("input", block.freeTextInput()));
        }
        send(newEvent("output_item.done").put("output_index", block.index()).set("item", itemJson(block, true)));
    }

    @Override
    protected void onEnd(Ending ending) {
        ObjectNode response = buildWholeReply(ending);
        send(newEvent(Json.text(response, "status")).set("response", response));
    }

    @Override
    protected ObjectNode buildWholeReply(Ending ending) {
        boolean complete =
                ending.reason() == ReplyEvent.StopReason.END || ending.reason() == ReplyEvent.StopReason.TOOLS;
        ObjectNode response = responseJson(complete ? "completed" : "incomplete");
        if (!complete) {
            response.putObject("incomplete_details")
                    .put(
                            "reason",
                            ending.reason() == ReplyEvent.StopReason.LENGTH ? "max_output_tokens" : "content_filter");
        }
        blocks().forEach(block -> response.withArrayProperty("output").add(itemJson(block, true)));
        Usage used = ending.usage();
        ObjectNode usage = response.putObject("usage")
                .put("input_tokens", used.totalInput())
                .put("output_tokens", used.output())
                .put("total_tokens", used.totalInput() + used.output());
        usage.putObject("input_tokens_details")
                .put("cached_tokens", used.cacheRead())
                .put("cache_write_tokens", used.totalCacheWrites());
        usage.putObject("output_tokens_details").put("reasoning_tokens", ending.reasoningTokens());
        return response;
    }

    private ObjectNode responseJson(String status) {
        ObjectNode response = Json.object()
                .put("id", "resp" + idSuffix)
                .put("object", "response")
                .put("created_at", created)
                .put("status", status)
                .put("model", model())
                .putNull("error")
                .putNull("incomplete_details")
                .put("store", false)
                .put("parallel_tool_calls", true)
                .put("tool_choice", "auto")
                .putNull("usage");
        response.putArray("tools");
        response.putArray("output");
        return response;
    }

    private ObjectNode itemJson(ContentBlock block, boolean done) {
        ObjectNode item = Json.object().put("id", idOf(block));
        if (block.kind() == ContentBlock.Kind.REASONING) {
            item.put("type", "reasoning").putArray("summary").addAll(done ? List.of(partJson(block)) : List.of());
            return done ? item.put(ResponsesCodec.ENCRYPTED_CONTENT_FIELD, reasoningEnvelopeOf(block)) : item;
        }
        item.put("status", done ? "completed" : "in_progress");
        if (block.kind() != ContentBlock.Kind.TOOL_CALL) {
            item.put("type", "message")
                    .put("role", "assistant")
                    .putArray("content")
                    .addAll(done ? List.of(partJson(block)) : List.of());
            return item;
        }
        ResolvedTool tool = block.tool();
        JsonTrees.putUnlessEmpty(
                item.put("call_id", block.callId()), "namespace", tool.name().namespace());
        return switch (tool.kind()) {
            case FUNCTION ->
                item.put("type", "function_call")
                        .put("name", tool.name().local())
                        .put("arguments", done ? block.arguments() : "");
            case FREE_TEXT ->
                item.put("type", "custom_tool_call")
                        .put("name", tool.name().local())
                        .put("input", block.freeTextInput());
            case SEARCH ->
                item.put("type", "tool_search_call")
                        .put("execution", "client")
                        .set("arguments", JsonTrees.parseArguments(block.text()));
        };
    }

    private static ObjectNode partJson(ContentBlock block) {
        return switch (block.kind()) {
            case REASONING -> JsonTrees.objectOfType("summary_text").put("text", block.text());
            case REFUSAL -> JsonTrees.objectOfType("refusal").put("refusal", block.text());
            case TEXT, TOOL_CALL ->
                withLogprobs(JsonTrees.objectOfType("output_text").put("text", block.text()), block)
                        .set("annotations", annotationsJson(block));
        };
    }

    private static ArrayNode annotationsJson(ContentBlock block) {
        ArrayNode annotations = Json.MAPPER.createArrayNode();
        block.citations()
                .forEach(citation ->
                        annotations.add(UrlCitationJson.write(JsonTrees.objectOfType(UrlCitationJson.TYPE), citation)));
        return annotations;
    }

    private String idOf(ContentBlock block) {
        String prefix = switch (block.kind()) {
            case TEXT, REFUSAL -> "msg";
            case REASONING -> "rs";
            case TOOL_CALL -> block.isStreamable() ? "fc" : "ctc";
        };
        return prefix + idSuffix + block.index();
    }

    private static String partEventType(ContentBlock block) {
        return block.kind() == ContentBlock.Kind.REASONING ? "reasoning_summary_part" : "content_part";
    }

    private static String textEventType(ContentBlock block) {
        return switch (block.kind()) {
            case TEXT -> "output_text";
            case REFUSAL -> "refusal";
            case REASONING -> "reasoning_summary_text";
            case TOOL_CALL -> "function_call_arguments";
        };
    }

    private static ObjectNode withLogprobs(ObjectNode node, ContentBlock block) {
        return block.kind() == ContentBlock.Kind.TEXT ? node.set("logprobs", Json.MAPPER.createArrayNode()) : node;
    }

    private ObjectNode itemEvent(String type, ContentBlock block) {
        ObjectNode event = newEvent(type).put("item_id", idOf(block)).put("output_index", block.index());
        return block.kind() == ContentBlock.Kind.TOOL_CALL
                ? event
                : event.put(block.kind() == ContentBlock.Kind.REASONING ? "summary_index" : "content_index", 0);
    }

    private ObjectNode newEvent(String type) {
        return JsonTrees.objectOfType("response." + type).put("sequence_number", sequence++);
    }

    private void send(ObjectNode event) {
        write(Json.text(event, "type"), event);
    }
}
