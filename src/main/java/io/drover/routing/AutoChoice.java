package io.drover.routing;

import io.drover.model.Model;
import io.drover.model.TaskType;
import java.util.List;

/**
 * The models that {@code auto} chose for a call, and its reasons.
 *
 * @param models the chosen model, followed by its fallbacks
 * @param affinityKey identifies later calls of the same session or tool loop, or is empty if there will be none
 * @param keptByAffinity whether the chosen model is the one with which the session or tool loop began
 */
public record AutoChoice(
        TaskType task,
        double confidence,
        List<Model> models,
        List<String> reasons,
        String affinityKey,
        boolean keptByAffinity) {}
