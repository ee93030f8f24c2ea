package io.drover.dialect.codec;

import io.drover.conversation.Part;
import java.util.List;

/** Keeps reasoning state for one client key's Chat calls, which have no slot to carry it in. */
public interface ReasoningStateStore {
    void keep(String callId, List<Part> thoughts);

    /** Empty if none are known. */
    List<Part> before(String callId);
}
