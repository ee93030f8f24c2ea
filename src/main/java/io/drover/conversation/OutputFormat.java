package io.drover.conversation;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A requirement that the reply be JSON.
 *
 * @param schema null if any JSON object is acceptable
 */
public record OutputFormat(String name, @Nullable ObjectNode schema, boolean strict) {}
