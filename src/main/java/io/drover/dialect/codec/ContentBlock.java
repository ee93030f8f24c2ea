package io.drover.dialect.codec;

import static java.util.Objects.requireNonNull;

import io.drover.conversation.Part;
import io.drover.conversation.Tool;
import io.drover.dialect.json.JsonTrees;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One block of a reply, as far as it has arrived: text, a refusal, reasoning or a tool call. */
public final class ContentBlock {
    public enum Kind {
        TEXT,
        REFUSAL,
        REASONING,
        TOOL_CALL
    }

    private static final int OVERHEAD_BYTES = 200;

    private final Kind kind;
    private final int index;
    private final String callId;
    private final @Nullable Tool tool;
    private final CompressedTextBuffer text = new CompressedTextBuffer();
    private String reasoningState = "";

    ContentBlock(Kind kind, int index, String callId, @Nullable Tool tool) {
        this.kind = kind;
        this.index = index;
        this.callId = callId;
        this.tool = tool;
    }

    public Kind kind() {
        return kind;
    }

    public int index() {
        return index;
    }

    public String callId() {
        return callId;
    }

    public Tool tool() {
        return requireNonNull(tool);
    }

    /**
     * Returns the block's text. Streamed text is not stored unless the dialect repeats it, so the result may be empty.
     */
    public String text() {
        return text.toString();
    }

    public String arguments() {
        return text.isEmpty() ? "{}" : text();
    }

    /** Returns the input of a free-text tool, unwrapped from the single parameter that carried it. */
    public String freeTextInput() {
        JsonNode input = JsonTrees.parseOrMissing(text()).path(Tool.FREE_TEXT_PARAMETER);
        return input.isString() ? input.stringValue() : text();
    }

    /**
     * Returns whether deltas can go to the caller as they arrive. Wrapped tool input must be complete to be unwrapped.
     */
    public boolean isStreamable() {
        return tool == null || tool.kind() == Tool.Kind.FUNCTION;
    }

    public Part.Reasoning toReasoning(String issuer) {
        return new Part.Reasoning(issuer, text(), reasoningState);
    }

    void append(String delta) {
        text.append(delta);
    }

    void compact() {
        text.compact();
    }

    long retainedBytes() {
        return OVERHEAD_BYTES + text.retainedBytes() + reasoningState.length();
    }

    long uncompressedBytes() {
        return OVERHEAD_BYTES + text.uncompressedBytes() + reasoningState.length();
    }

    void setReasoningState(String reasoningState) {
        this.reasoningState = reasoningState;
    }
}
