package io.drover.dialect.messages;

import io.drover.conversation.Part;
import io.drover.conversation.ReplyEvent;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Decodes a provider's Messages reply into neutral events. */
final class MessagesReplyDecoder implements ReplyDecoder {
    private static final int OVERHEAD_BYTES_PER_CITATION = 100;

    private final Consumer<ReplyEvent> sink;
    private final StringBuilder reasoningState = new StringBuilder();

    /** The citations of the open block. Each supports the whole block, whose length is known only at its end. */
    private final List<ReplyEvent.Citation> citations = new ArrayList<>();

    private long citationBytes;
    private int blockStart;
    private int textLength;
    private boolean inToolCall;

    MessagesReplyDecoder(Consumer<ReplyEvent> sink) {
        this.sink = sink;
    }

    @Override
    public void decodeEvent(JsonNode event) {
        switch (Json.text(event, "type")) {
            // The message is usually empty here, but a tool call that the model's own code makes comes whole in it.
            case "message_start" -> decodeWhole(event.path("message"));
            case "content_block_start" -> startBlock(event.path("content_block"));
            case "content_block_delta" -> decodeDelta(event.path("delta"));
            case "content_block_stop" -> stopBlock();
            case "message_delta" -> decodeStopReason(event.path("delta"));
            default -> {}
        }
    }

    @Override
    public void decodeWhole(JsonNode message) {
        sink.accept(new ReplyEvent.Begin(Json.text(message, "model")));
        for (JsonNode block : message.path("content")) {
            startBlock(block);
            stopBlock();
        }
        decodeStopReason(message);
    }

    @Override
    public long retainedBytes() {
        return 2L * reasoningState.capacity() + citationBytes;
    }

    private void startBlock(JsonNode block) {
        String type = Json.text(block, "type");
        inToolCall = type.equals("tool_use");
        if (inToolCall) {
            sink.accept(new ReplyEvent.ToolCall(Json.text(block, "id"), Json.text(block, "name")));
            sink.accept(new ReplyEvent.Arguments(
                    block.path("input").isEmpty() ? "" : block.path("input").toString()));
        } else if (type.equals("redacted_thinking")) {
            reasoningState.append(Part.Reasoning.REDACTED_PREFIX).append(Json.text(block, "data"));
        } else {
            decodeDelta(block);
            block.path("citations").forEach(this::addCitation);
        }
    }

    private void decodeDelta(JsonNode delta) {
        String text = Json.text(delta, "text");
        textLength += text.codePointCount(0, text.length());
        sink.accept(new ReplyEvent.Text(text));
        if (delta.has("citation")) {
            addCitation(delta.get("citation"));
        }
        sink.accept(new ReplyEvent.Reasoning(Json.text(delta, "thinking")));
        reasoningState.append(Json.text(delta, "signature"));
        if (inToolCall) {
            sink.accept(new ReplyEvent.Arguments(Json.text(delta, "partial_json")));
        }
    }

    private void addCitation(JsonNode citation) {
        String url = Json.text(citation, "url");
        String title = Json.text(citation, "title");
        citations.add(new ReplyEvent.Citation(url, title));
        citationBytes += OVERHEAD_BYTES_PER_CITATION + 2L * (url.length() + title.length());
    }

    private void stopBlock() {
        citations.forEach(
                page -> sink.accept(new ReplyEvent.Citation(page.url(), page.title(), blockStart, textLength)));
        citations.clear();
        citationBytes = 0;
        blockStart = textLength;
        if (!reasoningState.isEmpty()) {
            sink.accept(new ReplyEvent.ReasoningState(reasoningState.toString()));
            reasoningState.setLength(0);
        }
    }

    private void decodeStopReason(JsonNode holder) {
        ReplyEvent.StopReason reason = switch (Json.text(holder, "stop_reason")) {
            case "max_tokens", "model_context_window_exceeded", "server_timeout" -> ReplyEvent.StopReason.LENGTH;
            // The caller should discard a reply that violated its schema, and should not run its tool calls.
            case "refusal", "schema_enforcement_failed" -> ReplyEvent.StopReason.FILTERED;
            default -> ReplyEvent.StopReason.END;
        };
        sink.accept(new ReplyEvent.Stop(reason, Json.text(holder, "stop_sequence")));
    }
}
