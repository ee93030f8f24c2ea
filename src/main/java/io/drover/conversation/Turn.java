package io.drover.conversation;

import java.util.List;

/** Tool results are part of a user's turn. */
public record Turn(Role role, List<Part> parts) {
    public enum Role {
        SYSTEM,
        USER,
        ASSISTANT
    }

    public <P extends Part> List<P> partsOfType(Class<P> type) {
        return Part.ofType(parts, type);
    }
}
