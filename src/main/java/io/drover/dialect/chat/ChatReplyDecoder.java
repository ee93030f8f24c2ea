package io.drover.dialect.chat;

import io.drover.conversation.ReplyEvent;
import io.drover.dialect.Json;
import io.drover.dialect.codec.JsonTrees;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.ToolCallSequencer;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

final class ChatReplyDecoder implements ReplyDecoder {
    private final Consumer<ReplyEvent> out;
    private final ToolCallSequencer calls;
    private String thinkingIn = "";
    private boolean begun;

    ChatReplyDecoder(Consumer<ReplyEvent> out) {
        this.out = out;
        this.calls = new ToolCallSequencer(out);
    }

    @Override
    public void event(JsonNode chunk) {
        read(chunk, "delta");
    }

    @Override
    public void whole(JsonNode reply) {
        read(reply, "message");
    }

    @Override
    public void end() {
        endThought();
        calls.end();
    }

    @Override
    public long heldBytes() {
        return calls.heldBytes();
    }

    private void read(JsonNode reply, String member) {
        JsonNode choice = reply.path("choices").path(0);
        if (choice.isMissingNode()) {
            return;
        }
        if (!begun) {
            begun = true;
            out.accept(new ReplyEvent.Begin(Json.text(reply, "model")));
        }
        JsonNode delta = choice.path(member);
        String field = delta.hasNonNull(ChatCodec.REASONING) ? ChatCodec.REASONING : "reasoning";
        if (!Json.text(delta, field).isEmpty()) {
            thinkingIn = field;
            calls.between(new ReplyEvent.Thinking(Json.text(delta, field)));
        }
        say(Json.text(delta, "content"), ReplyEvent.Text::new);
        JsonTrees.objects(delta.path("content")).forEach(part -> say(Json.text(part, "text"), ReplyEvent.Text::new));
        say(Json.text(delta, "refusal"), ReplyEvent.Refusal::new);
        int position = 0;
        for (JsonNode call : JsonTrees.objects(delta.path("tool_calls"))) {
            endThought();
            if (call.path(ChatCodec.CALL_STATE).isObject()) {
                calls.between(new ReplyEvent.ReasoningState(
                        call.get(ChatCodec.CALL_STATE).toString()));
            }
            JsonNode arguments = call.path("function").path("arguments");
            calls.fragment(
                    member.equals("delta") ? call.path("index").asInt(position) : position,
                    Json.text(call, "id"),
                    Json.text(call.path("function"), "name"),
                    arguments.isContainer() ? arguments.toString() : Json.text(call.path("function"), "arguments"));
            position++;
        }
        switch (Json.text(choice, "finish_reason")) {
            case "length" -> out.accept(new ReplyEvent.Stop(ReplyEvent.StopReason.LENGTH, ""));
            case "content_filter" -> out.accept(new ReplyEvent.Stop(ReplyEvent.StopReason.FILTERED, ""));
            default -> {}
        }
    }

    private void say(String text, Function<String, ReplyEvent> event) {
        if (!text.isEmpty()) {
            endThought();
            calls.between(event.apply(text));
        }
    }

    private void endThought() {
        if (!thinkingIn.isEmpty()) {
            calls.between(new ReplyEvent.ReasoningState(thinkingIn));
            thinkingIn = "";
        }
    }
}
