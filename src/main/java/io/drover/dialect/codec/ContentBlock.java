package io.drover.dialect.codec;

import static java.util.Objects.requireNonNull;

import io.drover.conversation.Part;
import io.drover.conversation.Tool;
import io.drover.dialect.json.JsonTrees;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One stretch of a reply, as far as it has come: text, a refusal, a thought or a tool call. */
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

    /** Empty for the text of a stream whose dialect never repeats it. */
    public String text() {
        return text.toString();
    }

    public String arguments() {
        return text.isEmpty() ? "{}" : text();
    }

    /** A free-text tool's input, out of the one parameter that it was wrapped in. */
    public String freeTextInput() {
        JsonNode input = JsonTrees.parseOrMissing(text()).path(Tool.FREE_TEXT_PARAMETER);
        return input.isString() ? input.stringValue() : text();
    }

    /** Whether its deltas mean something to the caller as they come. Wrapped input must be whole to be unwrapped. */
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
