package io.drover.routing;

import io.drover.io.drover.model.TaskType;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plan, for someone who wants to know why.
 *
 * @param estimatedCostUsd absent if the price is unknown
 */
public record RouteExplanation(
        TaskType task,
        double confidence,
        String model,
        List<String> fallbacks,
        @Nullable BigDecimal estimatedCostUsd,
        List<String> reasons) {}
