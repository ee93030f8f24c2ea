package io.drover.dialect.chat;

import io.drover.conversation.ReplyEvent.StopReason;
import java.util.Locale;
import java.util.Set;

/** Says what a {@code finish_reason} means. Many compatible servers add reasons of their own to OpenAI's. */
final class ChatFinishReasons {
    private static final Set<String> FAILURES =
            Set.of("error", "network_error", "server_error", "internal_error", "insufficient_system_resource", "abort");

    private ChatFinishReasons() {}

    /** Returns whether the server broke the reply off because of a fault of its own. */
    static boolean isFailure(String reason) {
        return FAILURES.contains(reason.toLowerCase(Locale.ROOT));
    }

    /** An unknown reason counts as a normal stop. */
    static StopReason stopReasonOf(String reason) {
        // Gemini's Chat endpoint adds its own reason after a colon.
        return switch (reason.split(":", 2)[0].toLowerCase(Locale.ROOT)) {
            case "length", "max_tokens", "model_length", "model_context_window_exceeded", "context_length_exceeded" ->
                StopReason.LENGTH;
            case "content_filter",
                    "content_filtered",
                    "guardrail_intervened",
                    "sensitive",
                    "safety",
                    "recitation",
                    "refusal" -> StopReason.FILTERED;
            default -> StopReason.END;
        };
    }
}
