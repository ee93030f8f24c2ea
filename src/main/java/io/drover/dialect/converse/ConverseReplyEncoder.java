package io.drover.dialect.converse;

import io.drover.conversation.Usage;
import io.drover.dialect.codec.ContentBlock;
import io.drover.dialect.codec.EncoderContext;
import io.drover.dialect.codec.ReplyEncoder;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.time.Duration;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Encodes neutral events as a Converse reply for the caller. An event is its payload under the name of its type. */
final class ConverseReplyEncoder extends ReplyEncoder {
    private final long startNanos = System.nanoTime();

    ConverseReplyEncoder(EncoderContext context) {
        super(context);
    }

    @Override
    protected void onBegin() {
        send("messageStart", Json.object().put("role", "assistant"));
    }

    /** As at Bedrock, only a tool call has a start event. */
    @Override
    protected void onBlockStart(ContentBlock block) {
        if (block.kind() == ContentBlock.Kind.TOOL_CALL) {
            send("contentBlockStart", indexOf(block).set("start", under("toolUse", toolUseJson(block))));
        }
    }

    @Override
    protected void onBlockDelta(ContentBlock block, String delta) {
        sendDelta(
                block,
                switch (block.kind()) {
                    case TEXT, REFUSAL -> Json.object().put("text", delta);
                    case REASONING -> under("reasoningContent", Json.object().put("text", delta));
                    case TOOL_CALL -> under("toolUse", Json.object().put("input", delta));
                });
    }

    @Override
    protected void onBlockEnd(ContentBlock block) {
        if (block.kind() == ContentBlock.Kind.REASONING) {
            sendDelta(block, under("reasoningContent", Json.object().put("signature", reasoningEnvelopeOf(block))));
        } else if (block.kind() == ContentBlock.Kind.TOOL_CALL && block.text().isBlank()) {
            onBlockDelta(block, "{}");
        }
        citationsJson(block).forEach(citation -> sendDelta(block, under("citation", citation)));
        send("contentBlockStop", indexOf(block));
    }

    @Override
    protected void onEnd(Ending ending) {
        send("messageStop", stopJson(ending));
        send("metadata", metadataJson(ending.usage()));
    }

    @Override
    protected ObjectNode buildWholeReply(Ending ending) {
        ObjectNode message = Json.object().put("role", "assistant");
        message.putArray("content")
                .addAll(blocks().stream().map(this::contentJson).toList());
        return under("output", under("message", message))
                .setAll(stopJson(ending))
                .setAll(metadataJson(ending.usage()));
    }

    private ObjectNode contentJson(ContentBlock block) {
        return switch (block.kind()) {
            case TEXT, REFUSAL -> textJson(block);
            case REASONING ->
                under(
                        "reasoningContent",
                        under(
                                "reasoningText",
                                Json.object().put("text", block.text()).put("signature", reasoningEnvelopeOf(block))));
            case TOOL_CALL -> under("toolUse", toolUseJson(block).set("input", JsonTrees.parseArguments(block.text())));
        };
    }

    private static ObjectNode textJson(ContentBlock block) {
        ObjectNode text = Json.object().put("text", block.text());
        if (block.citations().isEmpty()) {
            return text;
        }
        ObjectNode cited = Json.object();
        cited.putArray("content").add(text);
        cited.putArray("citations").addAll(citationsJson(block));
        return under("citationsContent", cited);
    }

    /** A citation here supports a whole block, so each page is listed once. */
    private static List<ObjectNode> citationsJson(ContentBlock block) {
        return block.citations().stream()
                .map(citation -> Json.object()
                        .put("title", citation.title())
                        .set("location", under("web", Json.object().put("url", citation.url()))))
                .distinct()
                .toList();
    }

    private static ObjectNode toolUseJson(ContentBlock block) {
        return Json.object()
                .put("toolUseId", block.callId())
                .put("name", block.tool().name().local());
    }

    private ObjectNode stopJson(Ending ending) {
        boolean refused = blocks().stream().anyMatch(block -> block.kind() == ContentBlock.Kind.REFUSAL);
        ObjectNode stop = Json.object()
                .put(
                        "stopReason",
                        switch (ending.reason()) {
                            case END ->
                                refused
                                        ? "content_filtered"
                                        : ending.stopSequence().isEmpty() ? "end_turn" : "stop_sequence";
                            case TOOLS -> "tool_use";
                            case LENGTH -> "max_tokens";
                            case FILTERED -> "content_filtered";
                        });
        if (!ending.stopSequence().isEmpty()) {
            stop.putObject("additionalModelResponseFields").put("stop_sequence", ending.stopSequence());
        }
        return stop;
    }

    private ObjectNode metadataJson(Usage used) {
        ObjectNode metadata = Json.object();
        metadata.putObject("usage")
                .put("inputTokens", used.input())
                .put("outputTokens", used.output())
                .put("totalTokens", used.totalInput() + used.output())
                .put("cacheReadInputTokens", used.cacheRead())
                .put("cacheWriteInputTokens", used.totalCacheWrites());
        metadata.putObject("metrics")
                .put(
                        "latencyMs",
                        Duration.ofNanos(System.nanoTime() - startNanos).toMillis());
        return metadata;
    }

    private void sendDelta(ContentBlock block, ObjectNode delta) {
        send("contentBlockDelta", indexOf(block).set("delta", delta));
    }

    private void send(String type, ObjectNode payload) {
        write(type, under(type, payload));
    }

    private static ObjectNode indexOf(ContentBlock block) {
        return Json.object().put("contentBlockIndex", block.index());
    }

    private static ObjectNode under(String name, JsonNode value) {
        return Json.object().set(name, value);
    }
}
