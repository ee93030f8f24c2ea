package io.drover.routing;

import io.drover.io.drover.model.TaskType;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What a caller asks of {@code auto}.
 *
 * @param task absent if it is to be classified
 * @param priority 1 (most urgent) to 5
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
