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

/**
 * Puts the fragments of parallel tool calls in sequence, because OpenAI's dialects may interleave them and the others
 * cannot. One call is passed on as it arrives, and everything else waits until that call's JSON is complete.
 */
public final class ToolCallSequencer {
    private static final class PendingCall {
        final String id;
        final PartialJsonValidator validator = new PartialJsonValidator();
        final List<ReplyEvent> events = new ArrayList<>();
        boolean hasName;

        PendingCall(String id) {
            this.id = id;
        }
    }

    private static final int OVERHEAD_BYTES_PER_EVENT = 64;

    private final Consumer<ReplyEvent> sink;
    private final Map<Integer, PendingCall> byIndex = new HashMap<>();
    private final Deque<PendingCall> queue = new ArrayDeque<>();
    private final List<ReplyEvent> waitingContent = new ArrayList<>();
    private long retainedBytes;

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
        }
        if (!call.hasName && !name.isEmpty()) {
            call.hasName = true;
            call.events.add(0, retain(new ReplyEvent.ToolCall(call.id, name)));
        }
        call.validator.feed(arguments);
        call.events.add(retain(new ReplyEvent.Arguments(arguments)));
        while (!queue.isEmpty()
                && queue.getFirst().hasName
                && flush(queue.getFirst().events)
                && queue.getFirst().validator.isComplete()) {
            queue.removeFirst();
        }
        if (queue.isEmpty()) {
            flush(waitingContent);
        }
    }

    /** Passes on text or reasoning, or holds it back while a tool call is unfinished. */
    public void onContent(ReplyEvent event) {
        if (queue.isEmpty()) {
            sink.accept(event);
        } else {
            waitingContent.add(retain(event));
        }
    }

    public void end() {
        queue.stream().filter(call -> call.hasName).forEach(call -> flush(call.events));
        queue.clear();
        flush(waitingContent);
    }

    public long retainedBytes() {
        return retainedBytes;
    }

    private ReplyEvent retain(ReplyEvent event) {
        retainedBytes += sizeOf(event);
        return event;
    }

    private static long sizeOf(ReplyEvent event) {
        String text = "";
        if (event instanceof ReplyEvent.Arguments more) {
            text = more.delta();
        } else if (event instanceof ReplyEvent.Text more) {
            text = more.delta();
        } else if (event instanceof ReplyEvent.Reasoning more) {
            text = more.delta();
        }
        return OVERHEAD_BYTES_PER_EVENT + 2L * text.length();
    }

    private boolean flush(List<ReplyEvent> events) {
        for (ReplyEvent event : events) {
            retainedBytes -= sizeOf(event);
            sink.accept(event);
        }
        events.clear();
        return true;
    }
}
