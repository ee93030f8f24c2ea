package io.drover.routing;

import static java.util.Objects.requireNonNull;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.conversation.Modality;
import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.model.ModelKind;
import io.drover.model.ModelMetadata;
import java.util.Comparator;
import java.util.Optional;

/** Checks whether a call is allowed to use a deployment, and whether the deployment supports the request. */
public final class TargetEligibility {
    private TargetEligibility() {}

    /**
     * Returns the failure for a model that has no eligible deployment. A problem with the request is preferred to a
     * restriction on the key.
     */
    static CallFailure rejectionOf(Model model, RoutingRequest request) {
        return model.deployments().stream()
                .filter(deployment -> deployment.canary() == null)
                .flatMap(deployment -> findRejection(model, deployment, request).stream())
                .min(Comparator.comparingInt(rejection -> rejection.kind().status()))
                .orElseThrow();
    }

    static Optional<CallFailure> findRejection(Model model, Deployment deployment, RoutingRequest request) {
        ModelMetadata metadata = deployment.metadata();
        if (!request.allowsModel().test(model.name())) {
            return forbidden("This key may not use the model " + model.name() + ".");
        }
        if (!request.allowsProvider().test(deployment.provider().name())) {
            return forbidden(
                    model.deployments().stream()
                                    .anyMatch(other -> other.canary() == null
                                            && request.allowsProvider()
                                                    .test(other.provider().name()))
                            ? "This key may not use the provider "
                                    + deployment.provider().name() + "."
                            : "This key may not use any provider of the model " + model.name() + ".");
        }
        if (deployment.isWrongKindFor(request.operation())) {
            ModelKind kind = model.kindOf(deployment);
            return unsupported("The model %s is of the kind %s, which this route does not serve. Call it at %s."
                    .formatted(model.name(), kind.label(), kind.route()));
        }
        if (request.needsPrice() && !metadata.isPricedFor(request.operation())) {
            return Optional.of(noPriceFailure(requireNonNull(request.budgetOwner()), model.name(), metadata));
        }
        if (!request.operation().isConversational()
                && !deployment.provider().adapter().offers(request.operation())) {
            return unsupported(
                    request.operation().isEmbedding()
                            ? "The model " + model.name() + " makes no embeddings."
                            : "The provider of the model " + model.name() + " has no such route.");
        }
        if (request.hasTools() && metadata.refusesTools()) {
            return unsupported("The request has tools, which the model " + model.name() + " does not take.");
        }
        for (Modality modality : request.modalities()) {
            if (metadata.refuses(modality)) {
                return unsupported("The request holds %s input, which the model %s does not take."
                        .formatted(modality.label(), model.name()));
            }
        }
        return Optional.empty();
    }

    /** @param budgetOwner the key or team that has the budget, worded as the subject of a sentence */
    public static CallFailure noPriceFailure(String budgetOwner, String model, ModelMetadata metadata) {
        return FailureKind.FORBIDDEN.because(
                "%s has a budget, and the model %s has no price%s. Give it one in the configuration."
                        .formatted(budgetOwner, model, metadata.price() == null ? "" : " for its output"));
    }

    private static Optional<CallFailure> forbidden(String message) {
        return Optional.of(FailureKind.FORBIDDEN.because(message));
    }

    private static Optional<CallFailure> unsupported(String message) {
        return Optional.of(FailureKind.INEXPRESSIBLE.because(message));
    }
}
