package io.drover.routing;

import io.drover.catalog.Model;
import io.drover.resilience.Target;
import java.util.List;

/** The targets of a call, in the order in which to try them. There is at least one. */
public record Plan(Model model, List<Target> targets) {}
