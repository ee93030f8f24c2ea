package io.drover.routing;

import io.drover.model.Model;
import io.drover.resilience.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The targets of a call, in the order in which to try them. There is at least one.
 *
 * @param choice null unless {@code auto} chose the model
 */
public record RoutePlan(
        Model model, List<Target> targets, @Nullable AutoChoice choice) {}
