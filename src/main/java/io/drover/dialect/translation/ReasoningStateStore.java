package io.drover.dialect.translation;

import io.drover.conversation.Part;
import java.util.List;

/** Stores reasoning state for the Chat calls of one client key, because the Chat dialect has no field to carry it. */
public interface ReasoningStateStore {
    void save(String callId, List<Part> reasoningParts);

    /** Returns the reasoning that preceded a tool call, or an empty list if none is stored. */
    List<Part> find(String callId);
}
