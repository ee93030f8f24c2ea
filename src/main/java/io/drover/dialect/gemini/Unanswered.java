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

/** The calls of the model's last turn that have no result yet. */
final class Unanswered {

    private final Map<String, Deque<Part.Call>> byId = new HashMap<>();
    private final Map<String, Deque<Part.Call>> byName = new HashMap<>();
    private final Set<Part.Call> answered = Collections.newSetFromMap(new IdentityHashMap<>());

    Unanswered(List<Part.Call> calls) {
        for (Part.Call call : calls) {
            byId.computeIfAbsent(call.id(), id -> new ArrayDeque<>(1)).add(call);
            byName.computeIfAbsent(call.name().local(), name -> new ArrayDeque<>(1))
                    .add(call);
        }
    }

    /** Ids are optional in this dialect. Without them, a result answers the earliest open call of its name. */
    Optional<Part.Call> take(String id, String name) {
        return takeFirst(byId.get(id)).or(() -> takeFirst(byName.get(name)));
    }

    private Optional<Part.Call> takeFirst(@Nullable Deque<Part.Call> calls) {
        while (calls != null && !calls.isEmpty()) {
            Part.Call call = calls.remove();
            if (answered.add(call)) {
                return Optional.of(call);
            }
        }
        return Optional.empty();
    }
}
