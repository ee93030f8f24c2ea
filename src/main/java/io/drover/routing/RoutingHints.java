package io.drover.routing;

import io.drover.model.TaskType;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The caller's preferences for how {@code auto} chooses a model.
 *
 * @param task null if the task is to be classified from the prompt
 * @param priority from 1 (most urgent) to 5
 */
public record RoutingHints(
        @Nullable TaskType task,
        int priority,
        @Nullable Long deadlineMillis,
        @Nullable BigDecimal maxCostUsd) {
    boolean prefersCheapest() {
        return priority >= 4;
    }
}
