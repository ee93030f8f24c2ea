package io.drover.dialect.gemini;

import io.drover.conversation.ReplyEvent;
import io.drover.dialect.Json;
import io.drover.dialect.codec.ReplyDecoder;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

final class GeminiReplyDecoder implements ReplyDecoder {
    private static final Pattern FILTERED =
            Pattern.compile(".*(SAFETY|RECITATION|BLOCKLIST|PROHIBITED_CONTENT|SPII|LANGUAGE|ESCALATION)");
    private static final Pattern BROKEN_OFF =
            Pattern.compile("MALFORMED_RESPONSE|UNEXPECTED_TOOL_CALL|TOO_MANY_TOOL_CALLS|MISSING_THOUGHT_SIGNATURE");

    private final Consumer<ReplyEvent> out;

    GeminiReplyDecoder(Consumer<ReplyEvent> out) {
        this.out = out;
    }

    @Override
    public void event(JsonNode chunk) {
        whole(chunk);
    }

    @Override
    public void whole(JsonNode reply) {
        out.accept(new ReplyEvent.Begin(Json.text(reply, "modelVersion")));
        JsonNode candidate = reply.path("candidates").path(0);
        candidate.path("content").path("parts").forEach(this::part);
        String reason = Json.text(candidate, "finishReason");
        if (reason.equals("MAX_TOKENS") || reason.equals("CONTINUATION")) {
            out.accept(new ReplyEvent.Stop(ReplyEvent.StopReason.LENGTH, ""));
        } else if (FILTERED.matcher(reason).matches()
                || reply.path("promptFeedback").has("blockReason")) {
            out.accept(new ReplyEvent.Stop(ReplyEvent.StopReason.FILTERED, ""));
        } else if (reason.equals("MALFORMED_FUNCTION_CALL")) {
            // The call itself is withheld. As a plain stop, it would make an agent end its work in silence.
            out.accept(new ReplyEvent.Text("[The model's tool call was malformed, and its provider withheld it.]"));
        } else if (BROKEN_OFF.matcher(reason).matches()) {
            out.accept(new ReplyEvent.Text("[The model's provider broke this reply off: " + reason + ".]"));
        }
    }

    /** Only a call's signature has to go back; one on text would show as an empty thought after the answer. */
    private void part(JsonNode part) {
        JsonNode call = part.path("functionCall");
        JsonNode media = part.path("inlineData");
        String signature = Json.text(part, GeminiCodec.SIGNATURE);
        if (call.isObject()) {
            if (!signature.isEmpty()) {
                out.accept(new ReplyEvent.ReasoningState(signature));
            }
            out.accept(new ReplyEvent.ToolCall(Json.text(call, "id"), Json.text(call, "name")));
            out.accept(new ReplyEvent.Arguments(
                    call.hasNonNull("args") ? call.get("args").toString() : ""));
        } else if (media.isObject()) {
            out.accept(new ReplyEvent.Text(
                    "![](data:%s;base64,%s)".formatted(Json.text(media, "mimeType"), Json.text(media, "data"))));
        } else {
            String text = Json.text(part, "text");
            out.accept(
                    part.path("thought").booleanValue(false)
                            ? new ReplyEvent.Thinking(text)
                            : new ReplyEvent.Text(text));
        }
    }
}
