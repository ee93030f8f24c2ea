package io.drover.routing;

import io.drover.catalog.Model;
import io.drover.conversation.Task;
import java.util.List;

/**
 * What {@code auto} decided.
 *
 * @param models the choice, and then its fallbacks
 * @param thread what later calls of the same session or tool loop are known by; empty if there will be none
 */
public record Choice(
        Task task, double confidence, List<Model> models, List<String> reasons, String thread, boolean staysOn) {}
