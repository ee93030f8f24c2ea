package io.drover.dialect.translation;

import io.drover.conversation.Part;
import java.util.List;

/** Keeps reasoning state for one client key's Chat calls, which have no slot to carry it in. */
public interface ReasoningStateStore {
    void save(String callId, List<Part> reasoningParts);

    /** Empty if none are known. */
    List<Part> find(String callId);
}
