package io.drover.conversation;

import java.util.List;
import java.util.Locale;

/** One message of a conversation. Tool results belong to a user turn. */
public record Turn(Role role, List<Part> parts) {
    public enum Role {
        SYSTEM,
        USER,
        ASSISTANT;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public <P extends Part> List<P> partsOfType(Class<P> type) {
        return Part.ofType(parts, type);
    }
}
