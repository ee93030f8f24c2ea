package io.drover.conversation;

/**
 * One step of a reply in a dialect-neutral form. The blocks of a reply follow one another and never overlap. A reply
 * that is not streamed is decoded into the same events.
 */
public sealed interface ReplyEvent {
    /**
     * Starts the reply.
     *
     * @param model the provider's name for the model that answers; empty if the provider gives none
     */
    record Begin(String model) implements ReplyEvent {}

    record Text(String delta) implements ReplyEvent {}

    record Refusal(String delta) implements ReplyEvent {}

    record Reasoning(String delta) implements ReplyEvent {}

    /** Ends a reasoning block, which may have had no text, and carries the state that its issuer needs back. */
    record ReasoningState(String state) implements ReplyEvent {}

    /**
     * Starts a tool call.
     *
     * @param id empty if the provider gives none
     */
    record ToolCall(String id, String name) implements ReplyEvent {}

    /** Continues the JSON arguments of the latest tool call. */
    record Arguments(String delta) implements ReplyEvent {}

    /**
     * Says why the model stopped.
     *
     * @param stopSequence the stop sequence that the model produced; empty if there was none
     */
    record Stop(StopReason reason, String stopSequence) implements ReplyEvent {}

    enum StopReason {
        END,
        TOOLS,
        LENGTH,
        FILTERED
    }
}
