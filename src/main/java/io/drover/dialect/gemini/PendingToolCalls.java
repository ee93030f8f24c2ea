package io.drover.dialect.gemini;

import io.drover.conversation.Part;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tracks the tool calls of the model's last turn that have no result yet. */
final class PendingToolCalls {

    private final Map<String, Deque<Part.ToolCall>> byId = new HashMap<>();
    private final Map<String, Deque<Part.ToolCall>> byName = new HashMap<>();
    private final Set<Part.ToolCall> answered = Collections.newSetFromMap(new IdentityHashMap<>());

    PendingToolCalls(List<Part.ToolCall> calls) {
        for (Part.ToolCall call : calls) {
            byId.computeIfAbsent(call.id(), id -> new ArrayDeque<>(1)).add(call);
            byName.computeIfAbsent(call.name().local(), name -> new ArrayDeque<>(1))
                    .add(call);
        }
    }

    /**
     * Removes and returns the call that a result answers. Ids are optional in Gemini, so a result without a known id
     * answers the earliest pending call with its name.
     */
    Optional<Part.ToolCall> take(String id, String name) {
        return takeFirst(byId.get(id)).or(() -> takeFirst(byName.get(name)));
    }

    private Optional<Part.ToolCall> takeFirst(@Nullable Deque<Part.ToolCall> calls) {
        while (calls != null && !calls.isEmpty()) {
            Part.ToolCall call = calls.remove();
            if (answered.add(call)) {
                return Optional.of(call);
            }
        }
        return Optional.empty();
    }
}
