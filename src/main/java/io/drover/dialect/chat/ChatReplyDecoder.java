package io.drover.dialect.chat;

import io.drover.conversation.ReplyEvent;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.ReplyEncoder;
import io.drover.dialect.codec.ToolCallSequencer;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Decodes a provider's Chat reply into neutral events. */
final class ChatReplyDecoder implements ReplyDecoder {
    private final Consumer<ReplyEvent> sink;
    private final ToolCallSequencer sequencer;
    private final ReasoningDetails details = new ReasoningDetails();
    private final ChatSourceList sources = new ChatSourceList();

    /** The field or part that the unfinished reasoning came in. It is empty if no reasoning is unfinished. */
    private String openReasoningForm = "";

    private boolean hasReasoningField;
    private boolean hasToolCalls;
    private boolean begun;

    ChatReplyDecoder(Consumer<ReplyEvent> sink) {
        this.sink = sink;
        this.sequencer = new ToolCallSequencer(sink);
    }

    @Override
    public void decodeEvent(JsonNode chunk) {
        read(chunk, true);
    }

    @Override
    public void decodeWhole(JsonNode reply) {
        read(reply, false);
    }

    @Override
    public void end() {
        endReasoning();
        sequencer.end();
        sources.emitTo(sink);
    }

    @Override
    public long retainedBytes() {
        return sequencer.retainedBytes() + details.retainedBytes() + sources.retainedBytes();
    }

    @Override
    public long bytesNeededToFinish() {
        return sequencer.bytesNeededToFinish()
                + ReplyEncoder.MAX_COPIES * (details.retainedBytes() + sources.retainedBytes());
    }

    private void read(JsonNode reply, boolean streamed) {
        sources.read(reply);
        JsonNode choice = reply.path("choices").path(0);
        if (choice.isMissingNode()) {
            return;
        }
        if (!begun) {
            begun = true;
            sink.accept(new ReplyEvent.Begin(Json.text(reply, "model")));
        }
        JsonNode delta = choice.path(streamed ? "delta" : "message");
        readReasoning(delta);
        readContent(delta);
        readToolCalls(delta, streamed);
        String finishReason = Json.text(choice, "finish_reason");
        ReplyEvent.StopReason reason =
                finishReason.isEmpty() ? ReplyEvent.StopReason.END : ChatFinishReasons.stopReasonOf(finishReason);
        if (reason != ReplyEvent.StopReason.END) {
            sink.accept(new ReplyEvent.Stop(reason, ""));
        }
    }

    private void readReasoning(JsonNode delta) {
        String field = Json.text(delta, ChatCodec.REASONING_FIELD).isEmpty()
                ? ChatReasoningState.SHORT_FIELD
                : ChatCodec.REASONING_FIELD;
        String text = Json.text(delta, field);
        hasReasoningField |= !text.isEmpty();
        emitReasoning(text, field);
        for (ObjectNode detail : JsonTrees.objectsIn(delta.path(ReasoningDetails.FIELD))) {
            details.add(detail);
            // Most servers send the same text in a reasoning field too.
            if (!hasReasoningField) {
                emitReasoning(ReasoningDetails.textOf(detail), field);
            }
        }
    }

    private void readContent(JsonNode delta) {
        emitText(Json.text(delta, "content"), ReplyEvent.Text::new);
        for (JsonNode part : JsonTrees.objectsIn(delta.path("content"))) {
            String thinking = ChatReasoningState.THINKING_PART;
            emitReasoning(Json.text(part, thinking), thinking);
            part.path(thinking).forEach(thought -> emitReasoning(Json.text(thought, "text"), thinking));
            emitText(Json.text(part, "text"), ReplyEvent.Text::new);
        }
        emitText(Json.text(delta.path("audio"), "transcript"), ReplyEvent.Text::new);
        emitText(Json.text(delta, "refusal"), ReplyEvent.Refusal::new);
        for (JsonNode annotation : JsonTrees.objectsIn(delta.path("annotations"))) {
            sequencer.onContent(UrlCitationJson.read(annotation.path(UrlCitationJson.TYPE), 0));
        }
    }

    private void readToolCalls(JsonNode delta, boolean streamed) {
        int position = 0;
        for (JsonNode call : JsonTrees.objectsIn(delta.path("tool_calls"))) {
            hasToolCalls = true;
            endReasoning();
            if (call.path(ChatCodec.CALL_STATE_FIELD).isObject()) {
                sequencer.onContent(new ReplyEvent.ReasoningState(
                        call.get(ChatCodec.CALL_STATE_FIELD).toString()));
            }
            JsonNode arguments = call.path("function").path("arguments");
            sequencer.onCallFragment(
                    streamed ? call.path("index").asInt(position) : position,
                    Json.text(call, "id"),
                    Json.text(call.path("function"), "name"),
                    arguments.isContainer() ? arguments.toString() : Json.text(call.path("function"), "arguments"));
            position++;
        }
    }

    private void emitReasoning(String text, String form) {
        if (!text.isEmpty()) {
            openReasoningForm = form;
            sequencer.onContent(new ReplyEvent.Reasoning(text));
        }
    }

    private void emitText(String text, Function<String, ReplyEvent> event) {
        if (!text.isEmpty()) {
            endReasoning();
            sequencer.onContent(event.apply(text));
        }
    }

    /**
     * Details with no readable text wait for a tool call, since only a tool loop needs them back. In any other reply
     * they would appear as empty reasoning.
     */
    private void endReasoning() {
        if (!openReasoningForm.isEmpty() || (hasToolCalls && !details.isEmpty())) {
            sequencer.onContent(new ReplyEvent.ReasoningState(
                    details.isEmpty() ? openReasoningForm : details.take().toString()));
            openReasoningForm = "";
        }
    }
}
