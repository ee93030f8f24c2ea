package io.drover.dialect.codec;

import static java.util.Objects.requireNonNull;

import io.drover.conversation.ReplyEvent;
import io.drover.conversation.Tool;
import io.drover.conversation.Usage;
import io.drover.dialect.Json;
import io.drover.dialect.sse.SseEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes neutral events in a caller's dialect: as a stream's events as they come, or folded into a whole reply. */
public abstract class ReplyEncoder implements Consumer<ReplyEvent>, MemoryFootprint {
    /** @param reasoningTokens those of the output that were reasoning */
    public record Ending(ReplyEvent.StopReason reason, String sequence, Usage usage, long reasoningTokens) {}

    protected final EncoderContext context;
    private final List<ContentBlock> blocks = new ArrayList<>();
    private List<SseEvent> written = new ArrayList<>(2);
    private @Nullable String model;
    private @Nullable ContentBlock open;
    private long keptInClosed;
    private long fullInClosed;
    private ReplyEvent.Stop stop = new ReplyEvent.Stop(ReplyEvent.StopReason.END, "");

    protected ReplyEncoder(EncoderContext context) {
        this.context = context;
    }

    @Override
    public final void accept(ReplyEvent event) {
        if (event instanceof ReplyEvent.Begin begin) {
            beginOnce(begin.model());
        } else if (event instanceof ReplyEvent.Text text) {
            extend(ContentBlock.Kind.TEXT, text.delta());
        } else if (event instanceof ReplyEvent.Refusal refusal) {
            extend(ContentBlock.Kind.REFUSAL, refusal.delta());
        } else if (event instanceof ReplyEvent.Thinking thinking) {
            extend(ContentBlock.Kind.THOUGHT, thinking.delta());
        } else if (event instanceof ReplyEvent.ReasoningState seal) {
            current(ContentBlock.Kind.THOUGHT).seal(seal.state());
            closeBlock();
        } else if (event instanceof ReplyEvent.ToolCall call) {
            openBlock(
                    ContentBlock.Kind.CALL,
                    ToolCallIds.forCaller(call.id()),
                    context.tools().tool(call.name()));
        } else if (event instanceof ReplyEvent.Arguments arguments
                && open != null
                && open.kind() == ContentBlock.Kind.CALL) {
            extend(ContentBlock.Kind.CALL, arguments.delta());
        } else if (event instanceof ReplyEvent.Stop given) {
            stop = given;
        }
    }

    /** The events that have been written since the last time. */
    public final List<SseEvent> drain() {
        List<SseEvent> events = written;
        written = new ArrayList<>(2);
        return events;
    }

    public final List<SseEvent> endStream(Usage usage, long reasoningTokens) {
        ended(finish(usage, reasoningTokens));
        return drain();
    }

    public final ObjectNode fold(Usage usage, long reasoningTokens) {
        return whole(finish(usage, reasoningTokens));
    }

    public final List<ContentBlock> blocks() {
        return blocks;
    }

    @Override
    public final long keptBytes() {
        return keptInClosed + (open == null ? 0 : open.keptBytes());
    }

    /** Responses ends by sending the text four times. The others send a thought or a call once more, at most. */
    @Override
    public final long endingBytes() {
        return (repeatsText() ? 5 : 2) * (fullInClosed + (open == null ? 0 : open.fullBytes()));
    }

    /** Whether a stream of this dialect sends its text again after the deltas, so that the text must be kept. */
    protected boolean repeatsText() {
        return false;
    }

    protected abstract void begun();

    protected abstract void opened(ContentBlock block);

    protected abstract void extended(ContentBlock block, String delta);

    protected abstract void closed(ContentBlock block);

    protected abstract void ended(Ending ending);

    protected abstract ObjectNode whole(Ending ending);

    protected final String model() {
        return requireNonNull(model);
    }

    protected final String sealOf(ContentBlock thought) {
        return ReasoningEnvelope.wrap(List.of(thought.asThought(context.issuer())));
    }

    protected final void write(String name, JsonNode data) {
        write(SseEvent.of(name, Json.bytes(data)));
    }

    protected final void write(SseEvent event) {
        written.add(event);
    }

    private Ending finish(Usage usage, long reasoningTokens) {
        beginOnce("");
        closeBlock();
        // Gemini, and some Chat servers, report a plain stop after tool calls.
        boolean calls = blocks.stream().anyMatch(block -> block.kind() == ContentBlock.Kind.CALL);
        boolean plain = stop.reason() == ReplyEvent.StopReason.END || stop.reason() == ReplyEvent.StopReason.TOOLS;
        ReplyEvent.StopReason reason =
                !plain ? stop.reason() : calls ? ReplyEvent.StopReason.TOOLS : ReplyEvent.StopReason.END;
        return new Ending(reason, stop.sequence(), usage, Math.min(reasoningTokens, usage.output()));
    }

    private void beginOnce(String named) {
        if (model == null) {
            model = named.isEmpty() ? context.model() : named;
            ifStreaming(this::begun);
        }
    }

    private void extend(ContentBlock.Kind kind, String delta) {
        if (!delta.isEmpty()) {
            ContentBlock block = current(kind);
            if (!context.stream()) {
                block.append(delta);
            } else if (repeatsText() || kind == ContentBlock.Kind.THOUGHT || kind == ContentBlock.Kind.CALL) {
                block.append(delta);
                block.compact();
            }
            if (context.stream() && block.isLive()) {
                extended(block, delta);
            }
        }
    }

    private ContentBlock current(ContentBlock.Kind kind) {
        return open != null && open.kind() == kind ? open : openBlock(kind, "", null);
    }

    private ContentBlock openBlock(ContentBlock.Kind kind, String callId, @Nullable Tool tool) {
        beginOnce("");
        closeBlock();
        ContentBlock block = new ContentBlock(kind, blocks.size(), callId, tool);
        blocks.add(block);
        open = block;
        ifStreaming(() -> opened(block));
        return block;
    }

    private void closeBlock() {
        ContentBlock block = open;
        open = null;
        if (block != null) {
            keptInClosed += block.keptBytes();
            fullInClosed += block.fullBytes();
            ifStreaming(() -> closed(block));
        }
    }

    private void ifStreaming(Runnable step) {
        if (context.stream()) {
            step.run();
        }
    }
}
