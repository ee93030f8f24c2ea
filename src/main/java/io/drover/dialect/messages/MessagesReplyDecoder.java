package io.drover.dialect.messages;

import io.drover.conversation.ReplyEvent;
import io.drover.dialect.Json;
import io.drover.dialect.codec.ReplyDecoder;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

final class MessagesReplyDecoder implements ReplyDecoder {
    /** Marks the state of a thought that has data in place of text and a signature. Base64 has no colon. */
    static final String REDACTED = "redacted:";

    private final Consumer<ReplyEvent> out;
    private final StringBuilder state = new StringBuilder();
    private boolean inCall;

    MessagesReplyDecoder(Consumer<ReplyEvent> out) {
        this.out = out;
    }

    @Override
    public void event(JsonNode event) {
        switch (Json.text(event, "type")) {
            case "message_start" -> out.accept(new ReplyEvent.Begin(Json.text(event.path("message"), "model")));
            case "content_block_start" -> start(event.path("content_block"));
            case "content_block_delta" -> extend(event.path("delta"));
            case "content_block_stop" -> stopBlock();
            case "message_delta" -> stop(event.path("delta"));
            default -> {}
        }
    }

    @Override
    public void whole(JsonNode message) {
        out.accept(new ReplyEvent.Begin(Json.text(message, "model")));
        for (JsonNode block : message.path("content")) {
            start(block);
            stopBlock();
        }
        stop(message);
    }

    private void start(JsonNode block) {
        String type = Json.text(block, "type");
        inCall = type.equals("tool_use");
        if (inCall) {
            out.accept(new ReplyEvent.ToolCall(Json.text(block, "id"), Json.text(block, "name")));
            out.accept(new ReplyEvent.Arguments(
                    block.path("input").isEmpty() ? "" : block.path("input").toString()));
        } else if (type.equals("redacted_thinking")) {
            state.append(REDACTED).append(Json.text(block, "data"));
        } else {
            extend(block);
        }
    }

    private void extend(JsonNode delta) {
        out.accept(new ReplyEvent.Text(Json.text(delta, "text")));
        out.accept(new ReplyEvent.Thinking(Json.text(delta, "thinking")));
        state.append(Json.text(delta, "signature"));
        if (inCall) {
            out.accept(new ReplyEvent.Arguments(Json.text(delta, "partial_json")));
        }
    }

    private void stopBlock() {
        if (!state.isEmpty()) {
            out.accept(new ReplyEvent.ReasoningState(state.toString()));
            state.setLength(0);
        }
    }

    private void stop(JsonNode holder) {
        ReplyEvent.StopReason reason = switch (Json.text(holder, "stop_reason")) {
            case "max_tokens", "model_context_window_exceeded", "server_timeout" -> ReplyEvent.StopReason.LENGTH;
            // A reply that broke its schema is to be discarded, and its tool calls are not to be run.
            case "refusal", "schema_enforcement_failed" -> ReplyEvent.StopReason.FILTERED;
            default -> ReplyEvent.StopReason.END;
        };
        out.accept(new ReplyEvent.Stop(reason, Json.text(holder, "stop_sequence")));
    }
}
