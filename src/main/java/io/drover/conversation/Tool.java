package io.drover.conversation;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One of the caller's own tools. To a model every kind is a function with a JSON schema. */
public record Tool(Name name, String description, ObjectNode schema, boolean strict, Kind kind) {
    /** The one parameter in which a free-text tool's input travels. */
    public static final String FREE_TEXT_PARAMETER = "input";

    public enum Kind {
        FUNCTION,
        FREE_TEXT,
        /** Responses' {@code tool_search}, run by the client. */
        SEARCH
    }

    /** @param namespace empty if it has none */
    public record Name(String namespace, String local) {
        public static Name of(String local) {
            return new Name("", local);
        }
    }

    public enum Mode {
        AUTO,
        NONE,
        REQUIRED
    }

    /**
     * @param forcedTool the one tool that must be called
     * @param field what the caller's dialect calls this
     */
    public record Choice(Mode mode, @Nullable Name forcedTool, String field) {}
}
