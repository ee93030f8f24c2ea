package io.drover.dialect.codec;

import static java.util.Objects.requireNonNull;

import io.drover.conversation.Part;
import io.drover.conversation.ReplyEvent.Citation;
import io.drover.conversation.Tool;
import io.drover.dialect.codec.ToolNameResolver.ResolvedTool;
import io.drover.dialect.json.JsonTrees;
import java.util.ArrayList;
import java.util.List;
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

    private static final int OVERHEAD_BYTES = 300;

    /** The tree of a final event needs more nodes for a message or for reasoning than for a tool call. */
    private static final int TOOL_CALL_JSON_BYTES = 250;

    private static final int MESSAGE_JSON_BYTES = 450;

    private final Kind kind;
    private final int index;
    private final String callId;
    private final @Nullable ResolvedTool tool;
    private final CompressedTextBuffer text = new CompressedTextBuffer();
    private final List<Citation> citations = new ArrayList<>(0);

    /** The positions of this block within all of the reply's text, in code points. */
    private final int textStart;

    private int textEnd;
    private String reasoningState = "";

    ContentBlock(Kind kind, int index, String callId, @Nullable ResolvedTool tool, int textStart) {
        this.kind = kind;
        this.index = index;
        this.callId = callId;
        this.tool = tool;
        this.textStart = textStart;
        this.textEnd = textStart;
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

    public ResolvedTool tool() {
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

    /** Returns the web pages that this block cites, with positions that count from the start of the block. */
    public List<Citation> citations() {
        return citations;
    }

    void cite(Citation citation) {
        citations.add(
                new Citation(citation.url(), citation.title(), offsetOf(citation.start()), offsetOf(citation.end())));
    }

    private int offsetOf(int position) {
        return Math.max(textStart, Math.min(position, textEnd)) - textStart;
    }

    int textEnd() {
        return textEnd;
    }

    void countText(String delta) {
        textEnd += delta.codePointCount(0, delta.length());
    }

    void append(String delta) {
        text.append(delta);
    }

    void compact() {
        text.compact();
    }

    long retainedBytes() {
        return OVERHEAD_BYTES + text.retainedBytes() + 2 * metadataChars();
    }

    /** Returns the approximate size of this block as JSON, with an allowance for the tree that it is written from. */
    long uncompressedBytes() {
        return (kind == Kind.TOOL_CALL ? TOOL_CALL_JSON_BYTES : MESSAGE_JSON_BYTES)
                + text.uncompressedBytes()
                + metadataChars();
    }

    void setReasoningState(String reasoningState) {
        this.reasoningState = reasoningState;
    }

    private long metadataChars() {
        return (long) callId.length()
                + reasoningState.length()
                + (tool == null ? 0 : tool.name().length());
    }
}
