package io.drover.dialect.codec;

import io.drover.conversation.ReplyEvent;
import io.drover.dialect.json.PartialJsonValidator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts the fragments of parallel tool calls in sequence, because OpenAI's dialects may interleave them and the others
 * cannot. One call is passed on as it arrives, and everything else waits until that call's JSON is complete.
 */
public final class ToolCallSequencer implements MemoryFootprint {
    private static final class PendingCall {
        final String id;
        final List<ReplyEvent> events = new ArrayList<>(2);
        boolean hasName;

        PendingCall(String id) {
            this.id = id;
        }
    }

    private static final int OVERHEAD_BYTES_PER_CALL = 200;
    private static final int OVERHEAD_BYTES_PER_EVENT = 64;

    /** The Responses encoder needs the most. It wraps each event in JSON, and sends each block several times. */
    private static final int ENCODED_BYTES_PER_HELD_BYTE = 4;

    private static final int ENCODED_BYTES_PER_HELD_BLOCK = 3000;

    private final Consumer<ReplyEvent> sink;
    private final Map<Integer, PendingCall> byIndex = new HashMap<>();
    private final Deque<PendingCall> queue = new ArrayDeque<>();
    private final List<ReplyEvent> waitingContent = new ArrayList<>();

    /** Only the call that is being passed on has a validator, because a parser is far larger than most calls. */
    private @Nullable PartialJsonValidator validator;

    private long callBytes;
    private long heldEventBytes;
    private int heldContentBlocks;

    public ToolCallSequencer(Consumer<ReplyEvent> sink) {
        this.sink = sink;
    }

    public void onCallFragment(int index, String id, String name, String arguments) {
        PendingCall call = byIndex.get(index);
        // Some servers give every call the index zero, and distinguish the calls by id.
        if (call == null || (!id.isEmpty() && !name.isEmpty() && call.hasName && !id.equals(call.id))) {
            call = new PendingCall(id);
            byIndex.put(index, call);
            queue.add(call);
            callBytes += OVERHEAD_BYTES_PER_CALL + 2L * id.length();
        }
        if (!call.hasName && !name.isEmpty()) {
            call.hasName = true;
            call.events.add(0, retain(new ReplyEvent.ToolCall(call.id, name)));
        }
        call.events.add(retain(new ReplyEvent.Arguments(arguments)));
        while (!queue.isEmpty() && queue.getFirst().hasName && flushAndCheckComplete(queue.getFirst())) {
            queue.removeFirst();
            validator = null;
        }
        if (queue.isEmpty()) {
            flushContent();
        }
    }

    /** Passes on text or reasoning, or holds it back while a tool call is unfinished. */
    public void onContent(ReplyEvent event) {
        if (queue.isEmpty()) {
            sink.accept(event);
        } else {
            boolean continuesBlock = !waitingContent.isEmpty()
                    && !(event instanceof ReplyEvent.ReasoningState)
                    && waitingContent.get(waitingContent.size() - 1).getClass() == event.getClass();
            heldContentBlocks += continuesBlock ? 0 : 1;
            waitingContent.add(retain(event));
        }
    }

    public void end() {
        queue.stream().filter(call -> call.hasName).forEach(call -> flush(call.events));
        queue.clear();
        flushContent();
    }

    @Override
    public long retainedBytes() {
        return callBytes + heldEventBytes + (validator == null ? 0 : validator.retainedBytes());
    }

    @Override
    public long bytesNeededToFinish() {
        return ENCODED_BYTES_PER_HELD_BYTE * heldEventBytes
                + (long) ENCODED_BYTES_PER_HELD_BLOCK * (queue.size() + heldContentBlocks);
    }

    /** Passes on the events of the first call in the queue, and returns whether its arguments are now complete. */
    private boolean flushAndCheckComplete(PendingCall call) {
        if (validator == null) {
            validator = new PartialJsonValidator();
        }
        for (ReplyEvent event : call.events) {
            if (event instanceof ReplyEvent.Arguments arguments) {
                validator.feed(arguments.delta());
            }
        }
        flush(call.events);
        return validator.isComplete();
    }

    private void flushContent() {
        flush(waitingContent);
        heldContentBlocks = 0;
    }

    private void flush(List<ReplyEvent> events) {
        for (ReplyEvent event : events) {
            heldEventBytes -= sizeOf(event);
            sink.accept(event);
        }
        events.clear();
    }

    private ReplyEvent retain(ReplyEvent event) {
        heldEventBytes += sizeOf(event);
        return event;
    }

    private static long sizeOf(ReplyEvent event) {
        String text = "";
        if (event instanceof ReplyEvent.Arguments more) {
            text = more.delta();
        } else if (event instanceof ReplyEvent.Text more) {
            text = more.delta();
        } else if (event instanceof ReplyEvent.Refusal more) {
            text = more.delta();
        } else if (event instanceof ReplyEvent.Reasoning more) {
            text = more.delta();
        } else if (event instanceof ReplyEvent.ReasoningState state) {
            text = state.state();
        } else if (event instanceof ReplyEvent.ToolCall call) {
            text = call.name();
        } else if (event instanceof ReplyEvent.Citation citation) {
            text = citation.url() + citation.title();
        }
        return OVERHEAD_BYTES_PER_EVENT + 2L * text.length();
    }
}
