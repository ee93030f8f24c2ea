package io.drover.routing;

import io.drover.model.TaskType;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The reply of {@code /v1/route}, which says where a call would go and why.
 *
 * @param estimatedCostUsd null if the price is unknown
 */
public record RouteExplanation(
        TaskType task,
        double confidence,
        String model,
        List<String> fallbacks,
        @Nullable BigDecimal estimatedCostUsd,
        List<String> reasons) {}
