package io.drover.dialect.codec;

import static java.util.Objects.requireNonNull;

import io.drover.conversation.ReplyEvent;
import io.drover.conversation.Usage;
import io.drover.dialect.codec.ToolNameResolver.ResolvedTool;
import io.drover.dialect.json.Json;
import io.drover.dialect.sse.SseEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Encodes neutral events in the caller's dialect, either as stream events while they arrive or as one whole reply. */
public abstract class ReplyEncoder implements Consumer<ReplyEvent>, MemoryFootprint {
    /**
     * Describes how a reply ended.
     *
     * @param reasoningTokens how many of the output tokens were reasoning
     */
    public record Ending(ReplyEvent.StopReason reason, String stopSequence, Usage usage, long reasoningTokens) {}

    /** The most copies of a reply's content that any encoder holds while it ends a stream. */
    public static final int MAX_COPIES = 5;

    protected final EncoderContext context;
    private final List<ContentBlock> blocks = new ArrayList<>();
    private final ReplyCitations citations = new ReplyCitations();
    private List<SseEvent> pendingEvents = new ArrayList<>(2);
    private @Nullable String model;
    private @Nullable ContentBlock currentBlock;
    private @Nullable ContentBlock lastTextBlock;
    private long closedBlocksRetainedBytes;
    private long closedBlocksUncompressedBytes;
    private ReplyEvent.Stop stop = new ReplyEvent.Stop(ReplyEvent.StopReason.END, "");

    protected ReplyEncoder(EncoderContext context) {
        this.context = context;
    }

    @Override
    public final void accept(ReplyEvent event) {
        if (event instanceof ReplyEvent.Begin begin) {
            beginOnce(begin.model());
        } else if (event instanceof ReplyEvent.Text text) {
            appendDelta(ContentBlock.Kind.TEXT, text.delta());
        } else if (event instanceof ReplyEvent.Refusal refusal) {
            appendDelta(ContentBlock.Kind.REFUSAL, refusal.delta());
        } else if (event instanceof ReplyEvent.Reasoning thinking) {
            appendDelta(ContentBlock.Kind.REASONING, thinking.delta());
        } else if (event instanceof ReplyEvent.ReasoningState state) {
            currentOrNewBlock(ContentBlock.Kind.REASONING).setReasoningState(state.state());
            closeBlock();
        } else if (event instanceof ReplyEvent.ToolCall call) {
            openBlock(
                    ContentBlock.Kind.TOOL_CALL,
                    ToolCallIds.forCaller(call.id()),
                    context.toolNames().resolve(call.name()));
        } else if (event instanceof ReplyEvent.Arguments arguments
                && currentBlock != null
                && currentBlock.kind() == ContentBlock.Kind.TOOL_CALL) {
            appendDelta(ContentBlock.Kind.TOOL_CALL, arguments.delta());
        } else if (event instanceof ReplyEvent.Stop given) {
            stop = given;
        } else if (event instanceof ReplyEvent.Citation citation) {
            citations.add(citation);
        }
    }

    /** Removes and returns the events that have been written since the previous call. */
    public final List<SseEvent> takeEvents() {
        List<SseEvent> events = pendingEvents;
        pendingEvents = new ArrayList<>(2);
        return events;
    }

    public final List<SseEvent> endStream(Usage usage, long reasoningTokens) {
        onEnd(finish(usage, reasoningTokens));
        return takeEvents();
    }

    public final ObjectNode endWholeReply(Usage usage, long reasoningTokens) {
        return buildWholeReply(finish(usage, reasoningTokens));
    }

    public final List<ContentBlock> blocks() {
        return blocks;
    }

    @Override
    public long retainedBytes() {
        return context.toolNames().retainedBytes()
                + citations.bytes()
                + closedBlocksRetainedBytes
                + (currentBlock == null ? 0 : currentBlock.retainedBytes());
    }

    /**
     * A Responses stream ends by sending its text four times. The other dialects resend reasoning or a tool call at
     * most once.
     */
    @Override
    public final long bytesNeededToFinish() {
        return (repeatsText() ? MAX_COPIES : 2)
                * (citations.bytes()
                        + closedBlocksUncompressedBytes
                        + (currentBlock == null ? 0 : currentBlock.uncompressedBytes()));
    }

    /**
     * Returns whether a stream of this dialect sends its text again after the deltas, in which case the text must be
     * stored.
     */
    protected boolean repeatsText() {
        return false;
    }

    protected abstract void onBegin();

    protected abstract void onBlockStart(ContentBlock block);

    protected abstract void onBlockDelta(ContentBlock block, String delta);

    protected abstract void onBlockEnd(ContentBlock block);

    protected abstract void onEnd(Ending ending);

    protected abstract ObjectNode buildWholeReply(Ending ending);

    protected final String model() {
        return requireNonNull(model);
    }

    /** Returns every web page that the reply cites, for a dialect that lists them apart from its blocks. */
    protected final List<ReplyEvent.Citation> citations() {
        return citations.all();
    }

    protected final String reasoningEnvelopeOf(ContentBlock reasoningBlock) {
        return ReasoningEnvelope.wrap(List.of(reasoningBlock.toReasoning(context.issuer())));
    }

    protected final void write(String name, JsonNode data) {
        write(SseEvent.of(name, Json.toBytes(data)));
    }

    protected final void write(SseEvent event) {
        pendingEvents.add(event);
    }

    private Ending finish(Usage usage, long reasoningTokens) {
        beginOnce("");
        closeBlock();
        if (lastTextBlock != null) {
            // Some providers list their sources last, which may be after a tool call.
            citations.placeIn(lastTextBlock);
        }
        // Gemini and some Chat servers report a normal stop after tool calls.
        boolean hasToolCalls = blocks.stream().anyMatch(block -> block.kind() == ContentBlock.Kind.TOOL_CALL);
        boolean stoppedNormally =
                stop.reason() == ReplyEvent.StopReason.END || stop.reason() == ReplyEvent.StopReason.TOOLS;
        ReplyEvent.StopReason reason = !stoppedNormally
                ? stop.reason()
                : hasToolCalls ? ReplyEvent.StopReason.TOOLS : ReplyEvent.StopReason.END;
        return new Ending(reason, stop.stopSequence(), usage, Math.min(reasoningTokens, usage.output()));
    }

    private void beginOnce(String providerModel) {
        if (model == null) {
            model = providerModel.isEmpty() ? context.model() : providerModel;
            ifStreaming(this::onBegin);
        }
    }

    private void appendDelta(ContentBlock.Kind kind, String delta) {
        if (!delta.isEmpty()) {
            ContentBlock block = currentOrNewBlock(kind);
            if (kind == ContentBlock.Kind.TEXT) {
                block.countText(delta);
            }
            if (!context.stream()) {
                block.append(delta);
            } else if (repeatsText() || kind == ContentBlock.Kind.REASONING || kind == ContentBlock.Kind.TOOL_CALL) {
                block.append(delta);
                block.compact();
            }
            if (context.stream() && block.isStreamable()) {
                onBlockDelta(block, delta);
            }
        }
    }

    private ContentBlock currentOrNewBlock(ContentBlock.Kind kind) {
        return currentBlock != null && currentBlock.kind() == kind ? currentBlock : openBlock(kind, "", null);
    }

    private ContentBlock openBlock(ContentBlock.Kind kind, String callId, @Nullable ResolvedTool tool) {
        beginOnce("");
        closeBlock();
        int textStart = lastTextBlock == null ? 0 : lastTextBlock.textEnd();
        ContentBlock block = new ContentBlock(kind, blocks.size(), callId, tool, textStart);
        blocks.add(block);
        lastTextBlock = kind == ContentBlock.Kind.TEXT ? block : lastTextBlock;
        currentBlock = block;
        ifStreaming(() -> onBlockStart(block));
        return block;
    }

    private void closeBlock() {
        ContentBlock block = currentBlock;
        currentBlock = null;
        if (block != null) {
            if (block.kind() == ContentBlock.Kind.TEXT) {
                citations.placeIn(block);
            }
            closedBlocksRetainedBytes += block.retainedBytes();
            closedBlocksUncompressedBytes += block.uncompressedBytes();
            ifStreaming(() -> onBlockEnd(block));
        }
    }

    private void ifStreaming(Runnable step) {
        if (context.stream()) {
            step.run();
        }
    }
}
