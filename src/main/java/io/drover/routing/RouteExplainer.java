package io.drover.routing;

import io.drover.config.ConfigSnapshot;
import io.drover.routing.task.TaskClassifier;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Component;

/** Says where a call would go and why, without making it. */
@Component
public final class RouteExplainer {
    private final RoutePlanner planner;
    private final AutoRouter autoRouter;
    private final Clock clock;

    RouteExplainer(RoutePlanner planner, AutoRouter autoRouter, Clock clock) {
        this.planner = planner;
        this.autoRouter = autoRouter;
        this.clock = clock;
    }

    public RouteExplanation explain(ConfigSnapshot snapshot, RoutingRequest request) {
        RoutePlan plan = planner.preview(snapshot, request);
        AutoChoice choice = plan.choice();
        List<String> reasons = new ArrayList<>(choice == null ? List.of() : choice.reasons());
        TaskClassifier.Prediction prediction = choice == null
                ? autoRouter.taskOf(request, request.excerpt().get(), reasons)
                : new TaskClassifier.Prediction(choice.task(), choice.confidence());
        if (choice == null) {
            reasons.add("The request names " + plan.model().name() + ", so the task has no say.");
        }
        List<String> models = plan.targets().stream()
                .map(target -> target.model().name())
                .distinct()
                .toList();
        return new RouteExplanation(
                prediction.task(),
                Math.round(prediction.confidence() * 1000) / 1000.0,
                models.get(0),
                models.subList(1, models.size()),
                ModelCandidate.estimateCost(plan.targets().get(0).deployment(), request, clock.instant()),
                reasons);
    }
}
