package io.drover.dialect.responses;

import io.drover.common.Ids;
import io.drover.conversation.ReplyEvent;
import io.drover.conversation.Tool;
import io.drover.conversation.Usage;
import io.drover.dialect.Json;
import io.drover.dialect.codec.ContentBlock;
import io.drover.dialect.codec.EncoderContext;
import io.drover.dialect.codec.JsonTrees;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.codec.ReplyEncoder;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Every item is whole in its {@code output_item.done}, which is all that Codex acts on. */
final class ResponsesReplyEncoder extends ReplyEncoder {
    private final String stem = Ids.next(ReasoningEnvelope.OWN_ID);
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
    protected void begun() {
        ObjectNode response = response("in_progress");
        send(event("created").set("response", response));
        send(event("in_progress").set("response", response));
    }

    @Override
    protected void opened(ContentBlock block) {
        send(event("output_item.added").put("output_index", block.index()).set("item", item(block, false)));
        if (block.kind() != ContentBlock.Kind.CALL) {
            send(inItem(partEvent(block) + ".added", block).set("part", part(block)));
        }
    }

    @Override
    protected void extended(ContentBlock block, String delta) {
        send(withLogprobs(inItem(textEvent(block) + ".delta", block).put("delta", delta), block));
    }

    @Override
    protected void closed(ContentBlock block) {
        if (block.kind() != ContentBlock.Kind.CALL) {
            send(withLogprobs(
                    inItem(textEvent(block) + ".done", block)
                            .put(block.kind() == ContentBlock.Kind.REFUSAL ? "refusal" : "text", block.text()),
                    block));
            send(inItem(partEvent(block) + ".done", block).set("part", part(block)));
        } else if (block.isLive()) {
            send(inItem(textEvent(block) + ".done", block)
                    .put("name", block.tool().name().local())
                    .put("arguments", block.arguments()));
        } else if (block.tool().kind() == Tool.Kind.FREE_TEXT) {
            send(inItem("custom_tool_call_input.delta", block).put("delta", block.freeText()));
            send(inItem("custom_tool_call_input.done", block).put("input", block.freeText()));
        }
        send(event("output_item.done").put("output_index", block.index()).set("item", item(block, true)));
    }

    @Override
    protected void ended(Ending ending) {
        ObjectNode response = whole(ending);
        send(event(Json.text(response, "status")).set("response", response));
    }

    @Override
    protected ObjectNode whole(Ending ending) {
        boolean complete =
                ending.reason() == ReplyEvent.StopReason.END || ending.reason() == ReplyEvent.StopReason.TOOLS;
        ObjectNode response = response(complete ? "completed" : "incomplete");
        if (!complete) {
            response.putObject("incomplete_details")
                    .put(
                            "reason",
                            ending.reason() == ReplyEvent.StopReason.LENGTH ? "max_output_tokens" : "content_filter");
        }
        blocks().forEach(block -> response.withArrayProperty("output").add(item(block, true)));
        Usage used = ending.usage();
        ObjectNode usage = response.putObject("usage")
                .put("input_tokens", used.allInput())
                .put("output_tokens", used.output())
                .put("total_tokens", used.allInput() + used.output());
        usage.putObject("input_tokens_details")
                .put("cached_tokens", used.cacheRead())
                .put("cache_write_tokens", used.allCacheWrites());
        usage.putObject("output_tokens_details").put("reasoning_tokens", ending.reasoningTokens());
        return response;
    }

    private ObjectNode response(String status) {
        ObjectNode response = Json.object()
                .put("id", "resp" + stem)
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

    private ObjectNode item(ContentBlock block, boolean done) {
        ObjectNode item = Json.object().put("id", idOf(block));
        if (block.kind() == ContentBlock.Kind.THOUGHT) {
            item.put("type", "reasoning").putArray("summary").addAll(done ? List.of(part(block)) : List.of());
            return done ? item.put(ResponsesCodec.ENCRYPTED, sealOf(block)) : item;
        }
        item.put("status", done ? "completed" : "in_progress");
        if (block.kind() != ContentBlock.Kind.CALL) {
            item.put("type", "message")
                    .put("role", "assistant")
                    .putArray("content")
                    .addAll(done ? List.of(part(block)) : List.of());
            return item;
        }
        Tool tool = block.tool();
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
                        .put("input", block.freeText());
            case SEARCH ->
                item.put("type", "tool_search_call")
                        .put("execution", "client")
                        .set("arguments", JsonTrees.arguments(block.text()));
        };
    }

    private static ObjectNode part(ContentBlock block) {
        return switch (block.kind()) {
            case THOUGHT -> JsonTrees.typed("summary_text").put("text", block.text());
            case REFUSAL -> JsonTrees.typed("refusal").put("refusal", block.text());
            case TEXT, CALL ->
                withLogprobs(JsonTrees.typed("output_text").put("text", block.text()), block)
                        .set("annotations", Json.MAPPER.createArrayNode());
        };
    }

    private String idOf(ContentBlock block) {
        String prefix = switch (block.kind()) {
            case TEXT, REFUSAL -> "msg";
            case THOUGHT -> "rs";
            case CALL -> block.isLive() ? "fc" : "ctc";
        };
        return prefix + stem + block.index();
    }

    private static String partEvent(ContentBlock block) {
        return block.kind() == ContentBlock.Kind.THOUGHT ? "reasoning_summary_part" : "content_part";
    }

    private static String textEvent(ContentBlock block) {
        return switch (block.kind()) {
            case TEXT -> "output_text";
            case REFUSAL -> "refusal";
            case THOUGHT -> "reasoning_summary_text";
            case CALL -> "function_call_arguments";
        };
    }

    private static ObjectNode withLogprobs(ObjectNode node, ContentBlock block) {
        return block.kind() == ContentBlock.Kind.TEXT ? node.set("logprobs", Json.MAPPER.createArrayNode()) : node;
    }

    private ObjectNode inItem(String type, ContentBlock block) {
        ObjectNode event = event(type).put("item_id", idOf(block)).put("output_index", block.index());
        return block.kind() == ContentBlock.Kind.CALL
                ? event
                : event.put(block.kind() == ContentBlock.Kind.THOUGHT ? "summary_index" : "content_index", 0);
    }

    private ObjectNode event(String type) {
        return JsonTrees.typed("response." + type).put("sequence_number", sequence++);
    }

    private void send(ObjectNode event) {
        write(Json.text(event, "type"), event);
    }
}
