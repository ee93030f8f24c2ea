package io.drover.conversation;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A tool that the caller runs itself. Every kind of tool is presented to a model as a function with a JSON schema. */
public record Tool(Name name, String description, ObjectNode schema, boolean strict, Kind kind) {
    /** The name of the single parameter that carries the input of a free-text tool. */
    public static final String FREE_TEXT_PARAMETER = "input";

    public enum Kind {
        FUNCTION,
        FREE_TEXT,
        /** The {@code tool_search} tool of the Responses dialect, when the client runs it. */
        SEARCH
    }

    /**
     * The name of a tool as the caller declared it.
     *
     * @param namespace empty if the tool has none
     */
    public record Name(String namespace, String local) implements Comparable<Name> {
        public static Name of(String local) {
            return new Name("", local);
        }

        public int length() {
            return namespace.length() + local.length();
        }

        /** Without an order, a hash map takes quadratic time for names that a caller chose to have one hash code. */
        @Override
        public int compareTo(Name other) {
            int order = local.compareTo(other.local);
            return order != 0 ? order : namespace.compareTo(other.namespace);
        }
    }

    public enum Mode {
        AUTO,
        NONE,
        REQUIRED
    }

    /**
     * The caller's rule on whether the model calls a tool.
     *
     * @param forcedTool the one tool that must be called; null if the model may pick
     * @param field the name of this setting in the caller's dialect
     */
    public record Choice(Mode mode, @Nullable Name forcedTool, String field) {}
}
