package io.drover.dialect.responses;

import io.drover.conversation.ReplyEvent;
import io.drover.dialect.Json;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.ToolCallSequencer;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

final class ResponsesReplyDecoder implements ReplyDecoder {

    private final Consumer<ReplyEvent> out;
    private final ToolCallSequencer calls;
    /** The items, by their place in the output, whose text has come in deltas. */
    private final Set<Integer> streamed = new HashSet<>();

    private int lastText = -1;

    ResponsesReplyDecoder(Consumer<ReplyEvent> out) {
        this.out = out;
        this.calls = new ToolCallSequencer(out);
    }

    @Override
    public void event(JsonNode event) {
        String delta = Json.text(event, "delta");
        int index = event.path("output_index").asInt(0);
        switch (Json.text(event, "type")) {
            case "response.created" -> out.accept(new ReplyEvent.Begin(Json.text(event.path("response"), "model")));
            case "response.output_item.added" -> {
                streamed.remove(index);
                call(index, event.path("item"), "");
            }
            case "response.output_item.done" -> done(index, event.path("item"));
            case "response.output_text.delta" -> delta(index, text(index, delta));
            case "response.refusal.delta" -> delta(index, new ReplyEvent.Refusal(delta));
            case "response.function_call_arguments.delta" -> {
                streamed.add(index);
                calls.fragment(index, "", "", delta);
            }
            case "response.reasoning_summary_text.delta", "response.reasoning_text.delta" ->
                delta(index, new ReplyEvent.Thinking(delta));
            case "response.reasoning_summary_part.added" ->
                calls.between(new ReplyEvent.Thinking(streamed.contains(index) ? "\n\n" : ""));
            case "response.completed", "response.incomplete" -> stop(event.path("response"));
            default -> {}
        }
    }

    @Override
    public void whole(JsonNode response) {
        out.accept(new ReplyEvent.Begin(Json.text(response, "model")));
        int index = 0;
        for (JsonNode item : response.path("output")) {
            done(index++, item);
        }
        stop(response);
    }

    @Override
    public void end() {
        calls.end();
    }

    @Override
    public long heldBytes() {
        return calls.heldBytes();
    }

    private void call(int index, JsonNode item, String arguments) {
        if (Json.text(item, "type").equals("function_call")) {
            calls.fragment(index, Json.text(item, "call_id"), Json.text(item, "name"), arguments);
        }
    }

    /** A model's commentary and its answer are two items, which every other dialect would run together. */
    private ReplyEvent text(int index, String text) {
        if (text.isEmpty()) {
            return new ReplyEvent.Text(text);
        }
        boolean follows = lastText >= 0 && index != lastText;
        lastText = index;
        return new ReplyEvent.Text(follows ? "\n\n" + text : text);
    }

    private void delta(int index, ReplyEvent event) {
        streamed.add(index);
        calls.between(event);
    }

    private void done(int index, JsonNode item) {
        String type = Json.text(item, "type");
        boolean unsent = !streamed.contains(index);
        call(index, item, unsent ? Json.text(item, "arguments") : "");
        if (unsent && type.matches("message|reasoning")) {
            calls.between(new ReplyEvent.Thinking(item.path("summary")
                    .valueStream()
                    .map(part -> Json.text(part, "text"))
                    .collect(Collectors.joining("\n\n"))));
            for (JsonNode part : item.path("content")) {
                String text = Json.text(part, "text");
                calls.between(type.equals("reasoning") ? new ReplyEvent.Thinking(text) : text(index, text));
                calls.between(new ReplyEvent.Refusal(Json.text(part, "refusal")));
            }
        }
        String encrypted = Json.text(item, ResponsesCodec.ENCRYPTED);
        if (type.equals("reasoning") && !encrypted.isEmpty()) {
            calls.between(new ReplyEvent.ReasoningState(Json.object()
                    .put("id", Json.text(item, "id"))
                    .put(ResponsesCodec.ENCRYPTED, encrypted)
                    .toString()));
        }
    }

    private void stop(JsonNode response) {
        if (Json.text(response, "status").equals("incomplete")) {
            boolean filtered =
                    Json.text(response.path("incomplete_details"), "reason").equals("content_filter");
            out.accept(
                    new ReplyEvent.Stop(filtered ? ReplyEvent.StopReason.FILTERED : ReplyEvent.StopReason.LENGTH, ""));
        }
    }
}
