package io.drover.conversation;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The reply must be JSON.
 *
 * @param schema absent if any object will do
 */
public record OutputFormat(String name, @Nullable ObjectNode schema, boolean strict) {
    /** Whether it asks for a list or a single value. */
    public boolean isForNoObject() {
        return schema != null
                && schema.path("type").isString()
                && !schema.path("type").stringValue().equals("object");
    }
}
