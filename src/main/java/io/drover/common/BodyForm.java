package io.drover.common;

/** How a request's body is written. Cursor sends the last two forms to the Chat route, and no provider takes them there. */
public enum BodyForm {
    /** The body is in the dialect of its route. */
    STANDARD,
    /** A Chat body has tools that are declared as in Responses, with the name beside the type. */
    FLAT_TOOLS,
    /** The body is a Responses request, with {@code input} and no {@code messages}. */
    RESPONSES;

    /** Returns the form of a request to generate on the Chat route. */
    public static BodyForm onChatRoute(boolean hasMessages, boolean hasInput, boolean hasFlatTools) {
        if (hasInput && !hasMessages) {
            return RESPONSES;
        }
        return hasFlatTools ? FLAT_TOOLS : STANDARD;
    }

    /** Returns the dialect in which the body is read. The reply is always in the route's dialect. */
    public Dialect dialectOn(Dialect route) {
        return this == RESPONSES ? Dialect.RESPONSES : route;
    }
}
