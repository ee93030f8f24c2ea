package io.drover.dialect.messages;

import io.drover.common.Ids;
import io.drover.conversation.Usage;
import io.drover.dialect.Json;
import io.drover.dialect.codec.ContentBlock;
import io.drover.dialect.codec.EncoderContext;
import io.drover.dialect.codec.JsonTrees;
import io.drover.dialect.codec.PartialJsonValidator;
import io.drover.dialect.codec.ReplyEncoder;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

final class MessagesReplyEncoder extends ReplyEncoder {
    private final String id = Ids.next("msg_");
    private @Nullable PartialJsonValidator arguments;
    private boolean argumentsSent;

    MessagesReplyEncoder(EncoderContext context) {
        super(context);
    }

    /** The counts are not known yet. Clients take them from {@code message_delta}. */
    @Override
    protected void begun() {
        send(JsonTrees.typed("message_start")
                .set(
                        "message",
                        message()
                                .putNull("stop_reason")
                                .putNull("stop_sequence")
                                .set("usage", usage(Usage.NONE))));
    }

    @Override
    protected void opened(ContentBlock block) {
        arguments = block.kind() == ContentBlock.Kind.CALL ? new PartialJsonValidator() : null;
        argumentsSent = false;
        send(about("content_block_start", block).set("content_block", content(block, "")));
    }

    /** The SDKs parse arguments as they come and throw on bad JSON, so nothing is sent past the first fault. */
    @Override
    protected void extended(ContentBlock block, String delta) {
        if (arguments == null) {
            boolean thought = block.kind() == ContentBlock.Kind.THOUGHT;
            delta(block, thought ? "thinking_delta" : "text_delta", thought ? "thinking" : "text", delta);
            return;
        }
        arguments.feed(delta);
        if (!arguments.isBroken() && (argumentsSent || !delta.isBlank())) {
            argumentsSent = true;
            delta(block, "input_json_delta", "partial_json", delta);
        }
    }

    @Override
    protected void closed(ContentBlock block) {
        if (block.kind() == ContentBlock.Kind.THOUGHT) {
            delta(block, "signature_delta", "signature", sealOf(block));
        } else if (block.kind() == ContentBlock.Kind.CALL && !argumentsSent) {
            delta(
                    block,
                    "input_json_delta",
                    "partial_json",
                    JsonTrees.arguments(block.text()).toString());
        }
        send(about("content_block_stop", block));
    }

    @Override
    protected void ended(Ending ending) {
        send(JsonTrees.typed("message_delta")
                .set("delta", stop(Json.object(), ending))
                .set("usage", usage(ending.usage())));
        send(JsonTrees.typed("message_stop"));
    }

    @Override
    protected ObjectNode whole(Ending ending) {
        ObjectNode message = message();
        blocks().forEach(block -> message.withArrayProperty("content")
                .add(content(block, block.kind() == ContentBlock.Kind.THOUGHT ? sealOf(block) : "")));
        return stop(message, ending).set("usage", usage(ending.usage()));
    }

    private ObjectNode message() {
        ObjectNode message = Json.object()
                .put("id", id)
                .put("type", "message")
                .put("role", "assistant")
                .put("model", model());
        message.putArray("content");
        return message;
    }

    private static ObjectNode content(ContentBlock block, String signature) {
        return switch (block.kind()) {
            case TEXT, REFUSAL -> JsonTrees.typed("text").put("text", block.text());
            case THOUGHT ->
                JsonTrees.typed("thinking").put("thinking", block.text()).put("signature", signature);
            case CALL ->
                JsonTrees.typed("tool_use")
                        .put("id", block.callId())
                        .put("name", block.tool().name().local())
                        .set("input", JsonTrees.arguments(block.text()));
        };
    }

    private ObjectNode stop(ObjectNode into, Ending ending) {
        boolean refused = blocks().stream().anyMatch(block -> block.kind() == ContentBlock.Kind.REFUSAL);
        String reason = switch (ending.reason()) {
            case END -> refused ? "refusal" : ending.sequence().isEmpty() ? "end_turn" : "stop_sequence";
            case TOOLS -> "tool_use";
            case LENGTH -> "max_tokens";
            case FILTERED -> "refusal";
        };
        return into.put("stop_reason", reason)
                .put("stop_sequence", ending.sequence().isEmpty() ? null : ending.sequence());
    }

    private static ObjectNode usage(Usage used) {
        return Json.object()
                .put("input_tokens", used.input())
                .put("cache_creation_input_tokens", used.allCacheWrites())
                .put("cache_read_input_tokens", used.cacheRead())
                .put("output_tokens", used.output());
    }

    private void delta(ContentBlock block, String type, String field, String text) {
        send(about("content_block_delta", block)
                .set("delta", JsonTrees.typed(type).put(field, text)));
    }

    private static ObjectNode about(String type, ContentBlock block) {
        return JsonTrees.typed(type).put("index", block.index());
    }

    private void send(ObjectNode event) {
        write(Json.text(event, "type"), event);
    }
}
