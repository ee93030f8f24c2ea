package io.drover.dialect.gemini;

import io.drover.conversation.ReplyEvent;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.json.Json;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Decodes a provider's Gemini reply into neutral events. */
final class GeminiReplyDecoder implements ReplyDecoder {
    private static final Pattern FILTERED_REASONS =
            Pattern.compile(".*(SAFETY|RECITATION|BLOCKLIST|PROHIBITED_CONTENT|SPII|LANGUAGE|ESCALATION|MODEL_ARMOR)");
    private static final Pattern ABORTED_REASONS =
            Pattern.compile("MALFORMED_RESPONSE|UNEXPECTED_TOOL_CALL|TOO_MANY_TOOL_CALLS|MISSING_THOUGHT_SIGNATURE");

    private final Consumer<ReplyEvent> sink;
    private final GroundingReader grounding;

    GeminiReplyDecoder(Consumer<ReplyEvent> sink) {
        this.sink = sink;
        this.grounding = new GroundingReader(sink);
    }

    @Override
    public void decodeEvent(JsonNode chunk) {
        decodeWhole(chunk);
    }

    @Override
    public void decodeWhole(JsonNode reply) {
        sink.accept(new ReplyEvent.Begin(Json.text(reply, "modelVersion")));
        JsonNode candidate = reply.path("candidates").path(0);
        candidate.path("content").path("parts").forEach(this::decodePart);
        if (candidate.has("groundingMetadata")) {
            grounding.read(candidate.get("groundingMetadata"));
        }
        if (reply.path("promptFeedback").has("blockReason")) {
            sink.accept(new ReplyEvent.Stop(ReplyEvent.StopReason.FILTERED, ""));
        } else if (candidate.has("finishReason")) {
            decodeFinishReason(Json.text(candidate, "finishReason"));
        }
    }

    private void decodeFinishReason(String reason) {
        if (reason.equals("MAX_TOKENS") || reason.equals("CONTINUATION")) {
            sink.accept(new ReplyEvent.Stop(ReplyEvent.StopReason.LENGTH, ""));
        } else if (FILTERED_REASONS.matcher(reason).matches()) {
            sink.accept(new ReplyEvent.Stop(ReplyEvent.StopReason.FILTERED, ""));
        } else if (reason.equals("MALFORMED_FUNCTION_CALL")) {
            // Gemini withholds the malformed call. A normal stop without this text would make an agent end its work
            // silently.
            sink.accept(new ReplyEvent.Text("[The model's tool call was malformed, and its provider withheld it.]"));
        } else if (ABORTED_REASONS.matcher(reason).matches()) {
            sink.accept(new ReplyEvent.Text("[The model's provider broke this reply off: " + reason + ".]"));
        }
    }

    @Override
    public void end() {
        grounding.end();
    }

    @Override
    public long retainedBytes() {
        return grounding.retainedBytes();
    }

    /**
     * Only the signature of a tool call must go back to Gemini. A signature on text is skipped, because it would appear
     * as empty reasoning after the answer.
     */
    private void decodePart(JsonNode part) {
        JsonNode call = part.path("functionCall");
        JsonNode media = part.path("inlineData");
        String signature = Json.text(part, GeminiCodec.SIGNATURE_FIELD);
        if (call.isObject()) {
            if (!signature.isEmpty()) {
                sink.accept(new ReplyEvent.ReasoningState(signature));
            }
            sink.accept(new ReplyEvent.ToolCall(Json.text(call, "id"), Json.text(call, "name")));
            sink.accept(new ReplyEvent.Arguments(
                    call.hasNonNull("args") ? call.get("args").toString() : ""));
        } else if (media.isObject()) {
            sink.accept(new ReplyEvent.Text(
                    "![](data:%s;base64,%s)".formatted(Json.text(media, "mimeType"), Json.text(media, "data"))));
        } else if (part.path("thought").booleanValue(false)) {
            sink.accept(new ReplyEvent.Reasoning(Json.text(part, "text")));
        } else {
            String text = Json.text(part, "text");
            grounding.onText(text);
            sink.accept(new ReplyEvent.Text(text));
        }
    }
}
