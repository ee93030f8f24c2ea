package io.drover.routing;

import io.drover.io.drover.model.TaskType;
import io.drover.model.Model;
import java.util.List;

/**
 * What {@code auto} decided.
 *
 * @param models the choice, and then its fallbacks
 * @param affinityKey what later calls of the same session or tool loop are known by; empty if there will be none
 */
public record AutoChoice(
        TaskType task,
        double confidence,
        List<Model> models,
        List<String> reasons,
        String affinityKey,
        boolean keptByAffinity) {}
