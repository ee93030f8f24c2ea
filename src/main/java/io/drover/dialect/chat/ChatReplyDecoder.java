package io.drover.dialect.chat;

import io.drover.conversation.ReplyEvent;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.ToolCallSequencer;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Decodes a provider's Chat reply into neutral events. */
final class ChatReplyDecoder implements ReplyDecoder {
    private final Consumer<ReplyEvent> sink;
    private final ToolCallSequencer sequencer;
    private String openReasoningField = "";
    private boolean begun;

    ChatReplyDecoder(Consumer<ReplyEvent> sink) {
        this.sink = sink;
        this.sequencer = new ToolCallSequencer(sink);
    }

    @Override
    public void decodeEvent(JsonNode chunk) {
        read(chunk, "delta");
    }

    @Override
    public void decodeWhole(JsonNode reply) {
        read(reply, "message");
    }

    @Override
    public void end() {
        endReasoning();
        sequencer.end();
    }

    @Override
    public long retainedBytes() {
        return sequencer.retainedBytes();
    }

    @Override
    public long bytesNeededToFinish() {
        return sequencer.bytesNeededToFinish();
    }

    private void read(JsonNode reply, String member) {
        JsonNode choice = reply.path("choices").path(0);
        if (choice.isMissingNode()) {
            return;
        }
        if (!begun) {
            begun = true;
            sink.accept(new ReplyEvent.Begin(Json.text(reply, "model")));
        }
        JsonNode delta = choice.path(member);
        String field = delta.hasNonNull(ChatCodec.REASONING_FIELD) ? ChatCodec.REASONING_FIELD : "reasoning";
        if (!Json.text(delta, field).isEmpty()) {
            openReasoningField = field;
            sequencer.onContent(new ReplyEvent.Reasoning(Json.text(delta, field)));
        }
        emitText(Json.text(delta, "content"), ReplyEvent.Text::new);
        JsonTrees.objectsIn(delta.path("content"))
                .forEach(part -> emitText(Json.text(part, "text"), ReplyEvent.Text::new));
        emitText(Json.text(delta, "refusal"), ReplyEvent.Refusal::new);
        int position = 0;
        for (JsonNode call : JsonTrees.objectsIn(delta.path("tool_calls"))) {
            endReasoning();
            if (call.path(ChatCodec.CALL_STATE_FIELD).isObject()) {
                sequencer.onContent(new ReplyEvent.ReasoningState(
                        call.get(ChatCodec.CALL_STATE_FIELD).toString()));
            }
            JsonNode arguments = call.path("function").path("arguments");
            sequencer.onCallFragment(
                    member.equals("delta") ? call.path("index").asInt(position) : position,
                    Json.text(call, "id"),
                    Json.text(call.path("function"), "name"),
                    arguments.isContainer() ? arguments.toString() : Json.text(call.path("function"), "arguments"));
            position++;
        }
        switch (Json.text(choice, "finish_reason")) {
            case "length" -> sink.accept(new ReplyEvent.Stop(ReplyEvent.StopReason.LENGTH, ""));
            case "content_filter" -> sink.accept(new ReplyEvent.Stop(ReplyEvent.StopReason.FILTERED, ""));
            default -> {}
        }
    }

    private void emitText(String text, Function<String, ReplyEvent> event) {
        if (!text.isEmpty()) {
            endReasoning();
            sequencer.onContent(event.apply(text));
        }
    }

    private void endReasoning() {
        if (!openReasoningField.isEmpty()) {
            sequencer.onContent(new ReplyEvent.ReasoningState(openReasoningField));
            openReasoningField = "";
        }
    }
}
