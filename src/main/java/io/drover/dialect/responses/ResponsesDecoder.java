package io.drover.dialect.responses;

import io.drover.conversation.ReplyEvent;
import io.drover.dialect.Json;
import io.drover.dialect.codec.ReplyDecoder;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

final class ResponsesDecoder implements ReplyDecoder {
    private final Consumer<ReplyEvent> out;
    private boolean hadDeltas;

    ResponsesDecoder(Consumer<ReplyEvent> out) {
        this.out = out;
    }

    @Override
    public void event(JsonNode event) {
        String delta = Json.text(event, "delta");
        switch (Json.text(event, "type")) {
            case "response.created" -> out.accept(new ReplyEvent.Begin(Json.text(event.path("response"), "model")));
            case "response.output_item.added" -> added(event.path("item"));
            case "response.output_item.done" -> done(event.path("item"));
            case "response.output_text.delta" -> delta(new ReplyEvent.Text(delta));
            case "response.refusal.delta" -> delta(new ReplyEvent.Refusal(delta));
            case "response.function_call_arguments.delta" -> delta(new ReplyEvent.Arguments(delta));
            case "response.reasoning_summary_text.delta", "response.reasoning_text.delta" ->
                delta(new ReplyEvent.Thinking(delta));
            case "response.reasoning_summary_part.added" ->
                out.accept(new ReplyEvent.Thinking(hadDeltas ? "\n\n" : ""));
            case "response.completed", "response.incomplete" -> stop(event.path("response"));
            default -> {}
        }
    }

    @Override
    public void whole(JsonNode response) {
        out.accept(new ReplyEvent.Begin(Json.text(response, "model")));
        for (JsonNode item : response.path("output")) {
            added(item);
            done(item);
        }
        stop(response);
    }

    private void added(JsonNode item) {
        hadDeltas = false;
        if (Json.text(item, "type").equals("function_call")) {
            out.accept(new ReplyEvent.Call(Json.text(item, "call_id"), Json.text(item, "name")));
        }
    }

    private void delta(ReplyEvent event) {
        hadDeltas = true;
        out.accept(event);
    }

    private void done(JsonNode item) {
        if (!hadDeltas) {
            out.accept(new ReplyEvent.Arguments(Json.text(item, "arguments")));
            out.accept(new ReplyEvent.Thinking(item.path("summary")
                    .valueStream()
                    .map(part -> Json.text(part, "text"))
                    .collect(Collectors.joining("\n\n"))));
            for (JsonNode part : item.path("content")) {
                String text = Json.text(part, "text");
                out.accept(
                        Json.text(part, "type").equals("reasoning_text")
                                ? new ReplyEvent.Thinking(text)
                                : new ReplyEvent.Text(text));
                out.accept(new ReplyEvent.Refusal(Json.text(part, "refusal")));
            }
        }
        String encrypted = Json.text(item, ResponsesCodec.ENCRYPTED);
        if (Json.text(item, "type").equals("reasoning") && !encrypted.isEmpty()) {
            out.accept(new ReplyEvent.Seal(Json.object()
                    .put("id", Json.text(item, "id"))
                    .put(ResponsesCodec.ENCRYPTED, encrypted)
                    .toString()));
        }
    }

    private void stop(JsonNode response) {
        if (Json.text(response, "status").equals("incomplete")) {
            boolean filtered =
                    Json.text(response.path("incomplete_details"), "reason").equals("content_filter");
            out.accept(new ReplyEvent.Stop(filtered ? ReplyEvent.Reason.FILTERED : ReplyEvent.Reason.LENGTH, ""));
        }
    }
}
