package io.drover.conversation;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The reply must be JSON.
 *
 * @param schema absent if any object will do
 */
public record OutputFormat(String name, @Nullable ObjectNode schema, boolean strict) {}
