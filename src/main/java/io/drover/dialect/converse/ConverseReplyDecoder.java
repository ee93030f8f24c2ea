package io.drover.dialect.converse;

import io.drover.conversation.Part;
import io.drover.conversation.ReplyEvent;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.json.Json;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/**
 * Decodes a provider's Converse reply into neutral events. In a stream only a tool call has a start event, and a stop
 * event may be missing, so a block also ends when an event has another index.
 */
final class ConverseReplyDecoder implements ReplyDecoder {
    private final Consumer<ReplyEvent> sink;
    private final StringBuilder signature = new StringBuilder();
    private int blockIndex;
    private boolean inToolCall;

    ConverseReplyDecoder(Consumer<ReplyEvent> sink) {
        this.sink = sink;
    }

    @Override
    public void decodeEvent(JsonNode event) {
        event.properties().forEach(member -> decodeEvent(member.getKey(), member.getValue()));
    }

    @Override
    public void decodeWhole(JsonNode reply) {
        for (JsonNode block : reply.at("/output/message/content")) {
            startToolCall(block.path("toolUse"));
            decodeContent(block);
            endBlock();
        }
        decodeStopReason(reply);
    }

    @Override
    public long retainedBytes() {
        return 2L * signature.capacity();
    }

    private void decodeEvent(String type, JsonNode payload) {
        int index = payload.path("contentBlockIndex").asInt(blockIndex);
        if (index != blockIndex) {
            endBlock();
            blockIndex = index;
        }
        switch (type) {
            case "contentBlockStart" -> {
                endBlock();
                startToolCall(payload.at("/start/toolUse"));
            }
            case "contentBlockDelta" -> decodeContent(payload.path("delta"));
            case "contentBlockStop" -> endBlock();
            case "messageStop" -> {
                endBlock();
                decodeStopReason(payload);
            }
            default -> {}
        }
    }

    /** Bedrock has run a {@code server_tool_use} itself, so it is no call for the caller. */
    private void startToolCall(JsonNode use) {
        inToolCall = use.isObject() && !Json.text(use, "type").equals("server_tool_use");
        if (inToolCall) {
            sink.accept(new ReplyEvent.ToolCall(Json.text(use, "toolUseId"), Json.text(use, "name")));
        }
    }

    /** Decodes a whole block, or a delta of one. */
    private void decodeContent(JsonNode content) {
        sink.accept(new ReplyEvent.Text(Json.text(content, "text")));
        for (JsonNode cited : content.at("/citationsContent/content")) {
            sink.accept(new ReplyEvent.Text(Json.text(cited, "text")));
        }
        content.at("/citationsContent/citations").forEach(this::decodeCitation);
        decodeCitation(content.path("citation"));
        if (content.has("reasoningContent")) {
            decodeReasoning(content.path("reasoningContent"));
        }
        JsonNode input = content.at("/toolUse/input");
        if (inToolCall && !input.isMissingNode() && !input.isNull()) {
            sink.accept(new ReplyEvent.Arguments(input.isString() ? input.stringValue() : input.toString()));
        }
    }

    /** A citation of a document in the request has no address, and is left out. */
    private void decodeCitation(JsonNode citation) {
        String url = Json.text(citation.at("/location/web"), "url");
        if (!url.isEmpty()) {
            sink.accept(new ReplyEvent.Citation(url, Json.text(citation, "title")));
        }
    }

    private void decodeReasoning(JsonNode content) {
        JsonNode reasoning = content.has("reasoningText") ? content.path("reasoningText") : content;
        sink.accept(new ReplyEvent.Reasoning(Json.text(reasoning, "text")));
        signature.append(Json.text(reasoning, "signature"));
        String redacted = Json.text(content, "redactedContent");
        if (!redacted.isEmpty()) {
            sink.accept(new ReplyEvent.ReasoningState(Part.Reasoning.REDACTED_PREFIX + redacted));
        }
    }

    private void endBlock() {
        inToolCall = false;
        if (!signature.isEmpty()) {
            sink.accept(new ReplyEvent.ReasoningState(signature.toString()));
            signature.setLength(0);
        }
    }

    private void decodeStopReason(JsonNode holder) {
        String given = Json.text(holder, "stopReason");
        if (given.equals("malformed_model_output") || given.equals("malformed_tool_use")) {
            // A normal stop without this text would make an agent end its work silently.
            sink.accept(new ReplyEvent.Text("[The model's provider broke this reply off: " + given + ".]"));
        }
        ReplyEvent.StopReason reason = switch (given) {
            case "max_tokens", "model_context_window_exceeded" -> ReplyEvent.StopReason.LENGTH;
            case "guardrail_intervened", "content_filtered" -> ReplyEvent.StopReason.FILTERED;
            default -> ReplyEvent.StopReason.END;
        };
        sink.accept(
                new ReplyEvent.Stop(reason, Json.text(holder.path("additionalModelResponseFields"), "stop_sequence")));
    }
}
