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

    /**
     * A web page that the reply cites. It may come before or after the text that it supports. The positions count the
     * code points of all the reply's {@link Text}, and are equal if the provider names no passage.
     *
     * @param title empty if the provider gives none
     */
    record Citation(String url, String title, int start, int end) implements ReplyEvent {
        /** Cites a page for the reply as a whole. */
        public Citation(String url, String title) {
            this(url, title, 0, 0);
        }
    }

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
