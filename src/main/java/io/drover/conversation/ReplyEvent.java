package io.drover.conversation;

/** A reply in no dialect. Its blocks follow one another and never overlap. A whole reply is the same events, folded. */
public sealed interface ReplyEvent {
    /** @param model the provider's own name for the model that answers; empty if it gives none */
    record Begin(String model) implements ReplyEvent {}

    record Text(String delta) implements ReplyEvent {}

    record Refusal(String delta) implements ReplyEvent {}

    record Reasoning(String delta) implements ReplyEvent {}

    /** Ends a thought, which may have had no text, with the state that its issuer wants back. */
    record ReasoningState(String state) implements ReplyEvent {}

    /** @param id empty if the provider gives none */
    record ToolCall(String id, String name) implements ReplyEvent {}

    /** More of the latest call's JSON. */
    record Arguments(String delta) implements ReplyEvent {}

    /** @param stopSequence the stop string that was met, or empty */
    record Stop(StopReason reason, String stopSequence) implements ReplyEvent {}

    enum StopReason {
        END,
        TOOLS,
        LENGTH,
        FILTERED
    }
}
