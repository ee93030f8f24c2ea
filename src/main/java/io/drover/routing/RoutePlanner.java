package io.drover.routing;

import io.drover.common.FailureKind;
import io.drover.config.ConfigSnapshot;
import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.model.ModelNameResolver;
import io.drover.resilience.Target;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * Resolves a requested model name to an ordered list of targets: first a deployment's keys, then the model's other
 * deployments, and then its fallback models.
 */
@Component
public final class RoutePlanner {
    /** A model is tried last if the estimated prompt is more than this many times its context window. */
    private static final int CONTEXT_OVERFLOW_FACTOR = 2;

    private final LoadBalancer balancer;
    private final AutoRouter autoRouter;

    RoutePlanner(LoadBalancer balancer, AutoRouter autoRouter) {
        this.balancer = balancer;
        this.autoRouter = autoRouter;
    }

    /** @throws CallFailure if the model is unknown or not allowed, or no deployment can take the request */
    public RoutePlan plan(ConfigSnapshot snapshot, RoutingRequest request, RejectionListener rejections) {
        return plan(snapshot, request, true, rejections);
    }

    /**
     * Returns whether the name leads to a deployment that is priced at zero, which a key may use even after spending
     * its budget.
     */
    public static boolean mayCostNothing(ConfigSnapshot snapshot, String name) {
        List<Model> models = snapshot.modelNames()
                .find(name)
                .map(match -> List.of(match.model()))
                .orElse(
                        name.strip().equalsIgnoreCase(AutoRouter.NAME)
                                ? snapshot.taskModels().all()
                                : List.of());
        return models.stream()
                .flatMap(model -> model.deployments().stream())
                .anyMatch(deployment -> deployment.metadata().isFree());
    }

    /** Plans a call that will not be made, and so does not advance the rotation of deployments. */
    RoutePlan preview(ConfigSnapshot snapshot, RoutingRequest request) {
        return plan(snapshot, request, false, RejectionListener.NONE);
    }

    private RoutePlan plan(
            ConfigSnapshot snapshot, RoutingRequest request, boolean advanceRotation, RejectionListener rejections) {
        Optional<ModelNameResolver.Match> match = snapshot.modelNames().find(request.model());
        if (match.isEmpty() && !request.model().strip().equalsIgnoreCase(AutoRouter.NAME)) {
            throw snapshot.modelNames().unknownModelFailure(request.model(), request.allowsModel());
        }
        String requestedName = match.map(found -> found.model().name()).orElse(AutoRouter.NAME);
        if (!request.allowsModel().test(requestedName)) {
            throw FailureKind.FORBIDDEN.because("This key may not use the model " + requestedName + ".");
        }
        AutoChoice choice = match.isEmpty() ? autoRouter.choose(snapshot, request) : null;
        Model model = choice == null ? match.get().model() : choice.models().get(0);
        List<Target> targets = retainEligible(
                model,
                balancer.orderTargets(model, choice == null && match.get().exact(), advanceRotation, request),
                request,
                rejections);
        if (isWrongKind(model, request) || (request.needsPrice() && lacksPrice(model, request))) {
            throw TargetEligibility.rejectionOf(model, request);
        }
        if (request.allowsFallbacks() && request.operation().allowsFallbacks()) {
            for (Model fallback : choice == null
                    ? snapshot.fallbacksOf(model)
                    : choice.models().subList(1, choice.models().size())) {
                List<Target> fallbackTargets = retainEligible(
                        fallback, balancer.orderTargets(fallback, false, false, request), request, rejections);
                fallbackTargets.removeIf(target -> targets.stream().anyMatch(target::sharesDeploymentWith));
                targets.addAll(fallbackTargets);
            }
        }
        if (targets.stream().allMatch(Target::isCanary)) {
            throw TargetEligibility.rejectionOf(model, request);
        }
        targets.sort(Comparator.comparing(target -> isContextTooSmall(target, request)));
        return new RoutePlan(model, targets, choice);
    }

    private static List<Target> retainEligible(
            Model model, List<Target> targets, RoutingRequest request, RejectionListener rejections) {
        for (Deployment deployment : model.deployments()) {
            TargetEligibility.findRejection(model, deployment, request).ifPresent(rejection -> {
                targets.removeIf(target -> target.deployment().id().equals(deployment.id()));
                rejections.onRejected(model, deployment, rejection);
            });
        }
        return targets;
    }

    /** A fallback of unknown kind must not answer a call that came to the wrong route. */
    private static boolean isWrongKind(Model model, RoutingRequest request) {
        for (Deployment deployment : model.deployments()) {
            if (!deployment.isWrongKindFor(request.operation())) {
                return false;
            }
        }
        return true;
    }

    /**
     * Returns whether no regular deployment of the model has a price. A fallback must not hide that error, or nobody
     * would learn that the model is never used.
     */
    private static boolean lacksPrice(Model model, RoutingRequest request) {
        return model.deployments().stream()
                .noneMatch(deployment ->
                        deployment.canary() == null && deployment.metadata().isPricedFor(request.operation()));
    }

    private static boolean isContextTooSmall(Target target, RoutingRequest request) {
        Integer window = target.deployment().metadata().contextWindow();
        return window != null
                && request.operation().isGenerative()
                && request.inputTokens() > (long) window * CONTEXT_OVERFLOW_FACTOR;
    }
}
