package io.drover.dialect.chat;

import io.drover.common.BodyForm;
import io.drover.common.Ids;
import io.drover.conversation.Usage;
import io.drover.dialect.codec.ContentBlock;
import io.drover.dialect.codec.EncoderContext;
import io.drover.dialect.codec.ReplyEncoder;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.sse.SseEvent;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Encodes neutral events as a Chat reply for the caller. */
final class ChatReplyEncoder extends ReplyEncoder {
    private final String id = Ids.next("chatcmpl-");
    private final long created = Instant.now().getEpochSecond();
    private int callIndex = -1;

    ChatReplyEncoder(EncoderContext context) {
        super(context);
    }

    @Override
    protected void onBegin() {
        writeChunk(Json.object().put("role", "assistant").put("content", ""), null);
    }

    @Override
    protected void onBlockStart(ContentBlock block) {
        if (block.kind() == ContentBlock.Kind.TOOL_CALL) {
            callIndex++;
            if (block.isStreamable()) {
                writeToolCallChunk(toolCallJson(block, ""));
            }
        }
    }

    @Override
    protected void onBlockDelta(ContentBlock block, String delta) {
        if (block.kind() == ContentBlock.Kind.TOOL_CALL) {
            writeToolCallChunk(Json.object().set("function", Json.object().put("arguments", delta)));
        } else {
            writeChunk(Json.object().put(fieldOf(block), delta), null);
        }
    }

    @Override
    protected void onBlockEnd(ContentBlock block) {
        if (!block.isStreamable()) {
            writeToolCallChunk(toolCallJson(block, block.arguments()));
        } else if (block.kind() == ContentBlock.Kind.TOOL_CALL && block.text().isEmpty()) {
            onBlockDelta(block, block.arguments());
        }
    }

    @Override
    protected void onEnd(Ending ending) {
        // The annotations go in one chunk, because OpenAI's SDKs keep only the last list that they are sent.
        if (!citations().isEmpty()) {
            writeChunk(withAnnotations(Json.object()), null);
        }
        writeChunk(Json.object(), finishReason(ending));
        if (context.wantsUsage()) {
            ObjectNode last = envelope("chat.completion.chunk");
            last.putArray("choices");
            write("", last.set("usage", usageJson(ending)));
        }
        write(SseEvent.done());
    }

    @Override
    protected ObjectNode buildWholeReply(Ending ending) {
        boolean hasToolCalls = blocks().stream().anyMatch(block -> block.kind() == ContentBlock.Kind.TOOL_CALL);
        ObjectNode message = Json.object()
                .put("role", "assistant")
                .put("content", hasToolCalls ? null : "")
                .putNull("refusal");
        for (ContentBlock block : blocks()) {
            if (block.kind() == ContentBlock.Kind.TOOL_CALL) {
                message.withArrayProperty("tool_calls").add(toolCallJson(block, block.arguments()));
            } else if (!block.text().isEmpty()) {
                message.put(fieldOf(block), Json.text(message, fieldOf(block)) + block.text());
            }
        }
        ObjectNode reply = envelope("chat.completion");
        reply.putArray("choices")
                .addObject()
                .put("index", 0)
                .set("message", withAnnotations(message))
                .putNull("logprobs")
                .put("finish_reason", finishReason(ending));
        return reply.set("usage", usageJson(ending));
    }

    private ObjectNode withAnnotations(ObjectNode message) {
        citations()
                .forEach(citation -> message.withArrayProperty("annotations")
                        .add(JsonTrees.objectOfType(UrlCitationJson.TYPE)
                                .set(UrlCitationJson.TYPE, UrlCitationJson.write(Json.object(), citation))));
        return message;
    }

    private ObjectNode toolCallJson(ContentBlock block, String arguments) {
        ObjectNode call = Json.object().put("id", block.callId());
        ObjectNode inner = Json.object().put("name", block.tool().name().local());
        if (block.isStreamable()) {
            return call.put("type", "function").set("function", inner.put("arguments", arguments));
        }
        String input = block.freeTextInput();
        call.put("type", "custom").set("custom", inner.deepCopy().put("input", input));
        // Cursor looks for every call under "function", and takes a custom tool's plain text from its arguments.
        return context.requestForm() == BodyForm.STANDARD ? call : call.set("function", inner.put("arguments", input));
    }

    private static String fieldOf(ContentBlock block) {
        return switch (block.kind()) {
            case REASONING -> ChatCodec.REASONING_FIELD;
            case REFUSAL -> "refusal";
            case TEXT, TOOL_CALL -> "content";
        };
    }

    private static String finishReason(Ending ending) {
        return switch (ending.reason()) {
            case END -> "stop";
            case TOOLS -> "tool_calls";
            case LENGTH -> "length";
            case FILTERED -> "content_filter";
        };
    }

    private static ObjectNode usageJson(Ending ending) {
        Usage used = ending.usage();
        ObjectNode usage = Json.object()
                .put("prompt_tokens", used.totalInput())
                .put("completion_tokens", used.output())
                .put("total_tokens", used.totalInput() + used.output());
        usage.putObject("prompt_tokens_details")
                .put("cached_tokens", used.cacheRead())
                .put("cache_write_tokens", used.totalCacheWrites());
        usage.putObject("completion_tokens_details").put("reasoning_tokens", ending.reasoningTokens());
        return usage;
    }

    private void writeToolCallChunk(ObjectNode call) {
        ObjectNode delta = Json.object();
        delta.putArray("tool_calls").addObject().put("index", callIndex).setAll(call);
        writeChunk(delta, null);
    }

    private void writeChunk(ObjectNode delta, @Nullable String finishReason) {
        ObjectNode chunk = envelope("chat.completion.chunk");
        chunk.putArray("choices")
                .addObject()
                .put("index", 0)
                .set("delta", delta)
                .put("finish_reason", finishReason);
        write("", chunk);
    }

    private ObjectNode envelope(String object) {
        return Json.object()
                .put("id", id)
                .put("object", object)
                .put("created", created)
                .put("model", model());
    }
}
