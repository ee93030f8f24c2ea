package io.drover.dialect.responses;

import io.drover.conversation.ReplyEvent;
import io.drover.dialect.chat.UrlCitationJson;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.ToolCallSequencer;
import io.drover.dialect.json.Json;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Decodes a provider's Responses reply into neutral events. */
final class ResponsesReplyDecoder implements ReplyDecoder {
    private static final int BYTES_PER_STREAMED_ITEM = 64;
    private static final String ITEM_SEPARATOR = "\n\n";

    private final Consumer<ReplyEvent> sink;
    private final ToolCallSequencer sequencer;
    /** The output indexes of the items whose content has arrived in deltas. */
    private final Set<Integer> streamedItems = new HashSet<>();

    private int lastTextIndex = -1;

    /** The position in the reply's text at which the item at {@link #lastTextIndex} starts, in code points. */
    private int lastTextStart;

    private int textLength;
    private boolean hasFinishedItem;

    ResponsesReplyDecoder(Consumer<ReplyEvent> sink) {
        this.sink = sink;
        this.sequencer = new ToolCallSequencer(sink);
    }

    @Override
    public void decodeEvent(JsonNode event) {
        String delta = Json.text(event, "delta");
        int index = event.path("output_index").asInt(0);
        switch (Json.text(event, "type")) {
            case "response.created" -> sink.accept(new ReplyEvent.Begin(Json.text(event.path("response"), "model")));
            case "response.output_item.added" -> {
                streamedItems.remove(index);
                decodeToolCall(index, event.path("item"), "");
            }
            case "response.output_item.done" -> decodeFinishedItem(index, event.path("item"));
            case "response.output_text.delta" -> emitDelta(index, textEvent(index, delta));
            case "response.refusal.delta" -> emitDelta(index, new ReplyEvent.Refusal(delta));
            case "response.function_call_arguments.delta" -> {
                streamedItems.add(index);
                sequencer.onCallFragment(index, "", "", delta);
            }
            case "response.reasoning_summary_text.delta", "response.reasoning_text.delta" ->
                emitDelta(index, new ReplyEvent.Reasoning(delta));
            case "response.reasoning_summary_part.added" ->
                sequencer.onContent(new ReplyEvent.Reasoning(streamedItems.contains(index) ? "\n\n" : ""));
            case "response.completed", "response.incomplete" -> decodeFinishedResponse(event.path("response"));
            default -> {}
        }
    }

    @Override
    public void decodeWhole(JsonNode response) {
        sink.accept(new ReplyEvent.Begin(Json.text(response, "model")));
        decodeFinishedResponse(response);
    }

    @Override
    public void end() {
        sequencer.end();
    }

    @Override
    public long retainedBytes() {
        return sequencer.retainedBytes() + (long) BYTES_PER_STREAMED_ITEM * streamedItems.size();
    }

    @Override
    public long bytesNeededToFinish() {
        return sequencer.bytesNeededToFinish();
    }

    /** A stream that has sent no items has them only in its final event, as a whole reply does. */
    private void decodeFinishedResponse(JsonNode response) {
        if (!hasFinishedItem && streamedItems.isEmpty()) {
            int index = 0;
            for (JsonNode item : response.path("output")) {
                decodeFinishedItem(index++, item);
            }
        }
        decodeStopReason(response);
    }

    private void decodeToolCall(int index, JsonNode item, String arguments) {
        if (Json.text(item, "type").equals("function_call")) {
            sequencer.onCallFragment(index, Json.text(item, "call_id"), Json.text(item, "name"), arguments);
        }
    }

    /**
     * Separates text items with a blank line. A model's commentary and its answer are two items, which the other
     * dialects would otherwise run together.
     */
    private ReplyEvent textEvent(int index, String text) {
        if (text.isEmpty()) {
            return new ReplyEvent.Text(text);
        }
        boolean follows = lastTextIndex >= 0 && index != lastTextIndex;
        if (follows) {
            textLength += ITEM_SEPARATOR.length();
            lastTextStart = textLength;
        }
        lastTextIndex = index;
        textLength += text.codePointCount(0, text.length());
        return new ReplyEvent.Text(follows ? ITEM_SEPARATOR + text : text);
    }

    private void emitDelta(int index, ReplyEvent event) {
        streamedItems.add(index);
        sequencer.onContent(event);
    }

    private void decodeFinishedItem(int index, JsonNode item) {
        hasFinishedItem = true;
        String type = Json.text(item, "type");
        boolean unsent = !streamedItems.contains(index);
        decodeToolCall(index, item, unsent ? Json.text(item, "arguments") : "");
        if (unsent && type.matches("message|reasoning")) {
            sequencer.onContent(new ReplyEvent.Reasoning(item.path("summary")
                    .valueStream()
                    .map(part -> Json.text(part, "text"))
                    .collect(Collectors.joining("\n\n"))));
            for (JsonNode part : item.path("content")) {
                String text = Json.text(part, "text");
                sequencer.onContent(type.equals("reasoning") ? new ReplyEvent.Reasoning(text) : textEvent(index, text));
                sequencer.onContent(new ReplyEvent.Refusal(Json.text(part, "refusal")));
            }
        }
        decodeCitations(item);
        String encrypted = Json.text(item, ResponsesCodec.ENCRYPTED_CONTENT_FIELD);
        if (type.equals("reasoning") && !encrypted.isEmpty()) {
            sequencer.onContent(new ReplyEvent.ReasoningState(Json.object()
                    .put("id", Json.text(item, "id"))
                    .put(ResponsesCodec.ENCRYPTED_CONTENT_FIELD, encrypted)
                    .toString()));
        }
    }

    /** The indexes of an annotation count from the start of its own part. */
    private void decodeCitations(JsonNode item) {
        int partStart = lastTextStart;
        for (JsonNode part : item.path("content")) {
            for (JsonNode annotation : part.path("annotations")) {
                sequencer.onContent(UrlCitationJson.read(annotation, partStart));
            }
            String text = Json.text(part, "text");
            partStart += text.codePointCount(0, text.length());
        }
    }

    private void decodeStopReason(JsonNode response) {
        if (Json.text(response, "status").equals("incomplete")) {
            boolean filtered =
                    Json.text(response.path("incomplete_details"), "reason").equals("content_filter");
            sink.accept(
                    new ReplyEvent.Stop(filtered ? ReplyEvent.StopReason.FILTERED : ReplyEvent.StopReason.LENGTH, ""));
        }
    }
}
