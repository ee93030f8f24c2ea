package io.drover.dialect.codec;

import io.drover.conversation.ReplyEvent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * OpenAI's dialects may interleave the fragments of parallel calls; the others cannot. One call passes as it comes, and whatever
 * arrives for others before its JSON is complete waits behind it.
 */
public final class ToolCallSequencer {
    private static final class Pending {
        final String id;
        final PartialJsonValidator json = new PartialJsonValidator();
        final List<ReplyEvent> events = new ArrayList<>();
        boolean named;

        Pending(String id) {
            this.id = id;
        }
    }

    private static final int OVERHEAD_PER_EVENT = 64;

    private final Consumer<ReplyEvent> out;
    private final Map<Integer, Pending> byIndex = new HashMap<>();
    private final Deque<Pending> line = new ArrayDeque<>();
    private final List<ReplyEvent> others = new ArrayList<>();
    private long heldBytes;

    public ToolCallSequencer(Consumer<ReplyEvent> out) {
        this.out = out;
    }

    public void fragment(int index, String id, String name, String arguments) {
        Pending call = byIndex.get(index);
        // Some servers give every call the index zero, and tell them apart by id.
        if (call == null || (!id.isEmpty() && !name.isEmpty() && call.named && !id.equals(call.id))) {
            call = new Pending(id);
            byIndex.put(index, call);
            line.add(call);
        }
        if (!call.named && !name.isEmpty()) {
            call.named = true;
            call.events.add(0, held(new ReplyEvent.ToolCall(call.id, name)));
        }
        call.json.feed(arguments);
        call.events.add(held(new ReplyEvent.Arguments(arguments)));
        while (!line.isEmpty()
                && line.getFirst().named
                && pass(line.getFirst().events)
                && line.getFirst().json.isComplete()) {
            line.removeFirst();
        }
        if (line.isEmpty()) {
            pass(others);
        }
    }

    /** Text or thought, which waits while a call is unfinished. */
    public void between(ReplyEvent event) {
        if (line.isEmpty()) {
            out.accept(event);
        } else {
            others.add(held(event));
        }
    }

    public void end() {
        line.stream().filter(call -> call.named).forEach(call -> pass(call.events));
        line.clear();
        pass(others);
    }

    public long heldBytes() {
        return heldBytes;
    }

    private ReplyEvent held(ReplyEvent event) {
        heldBytes += sizeOf(event);
        return event;
    }

    private static long sizeOf(ReplyEvent event) {
        String text = "";
        if (event instanceof ReplyEvent.Arguments more) {
            text = more.delta();
        } else if (event instanceof ReplyEvent.Text more) {
            text = more.delta();
        } else if (event instanceof ReplyEvent.Thinking more) {
            text = more.delta();
        }
        return OVERHEAD_PER_EVENT + 2L * text.length();
    }

    private boolean pass(List<ReplyEvent> events) {
        for (ReplyEvent event : events) {
            heldBytes -= sizeOf(event);
            out.accept(event);
        }
        events.clear();
        return true;
    }
}
