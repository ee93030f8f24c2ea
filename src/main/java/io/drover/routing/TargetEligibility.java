package io.drover.routing;

import static java.util.Objects.requireNonNull;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.conversation.Modality;
import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.model.ModelMetadata;
import java.util.Comparator;
import java.util.Optional;

/** Why a call may not, or cannot, go somewhere. */
public final class TargetEligibility {
    private TargetEligibility() {}

    /** To a model none of whose deployments will do. What is wrong with the request comes before what is not allowed. */
    static CallFailure to(Model model, RoutingRequest request) {
        return model.deployments().stream()
                .filter(deployment -> deployment.canary() == null)
                .flatMap(deployment -> to(model, deployment, request).stream())
                .min(Comparator.comparingInt(objection -> objection.kind().status()))
                .orElseThrow();
    }

    static Optional<CallFailure> to(Model model, Deployment deployment, RoutingRequest request) {
        ModelMetadata facts = deployment.metadata();
        if (!request.allowsModel().test(model.name())) {
            return forbidden("This key may not use the model " + model.name() + ".");
        }
        if (!request.allowsProvider().test(deployment.provider().name())) {
            return forbidden("This key may not use any provider of the model " + model.name() + ".");
        }
        if (request.needsPrice() && !facts.isPricedFor(request.operation())) {
            return Optional.of(noPrice(requireNonNull(request.budgetOwner()), model.name(), facts));
        }
        if (request.operation().isEmbedding() && !deployment.provider().type().offers(request.operation())) {
            return unfit("The model " + model.name() + " makes no embeddings.");
        }
        if (request.hasTools() && facts.refusesTools()) {
            return unfit("The request has tools, which the model " + model.name() + " does not take.");
        }
        for (Modality modality : request.modalities()) {
            if (facts.refuses(modality)) {
                return unfit("The request holds %s input, which the model %s does not take."
                        .formatted(modality.label(), model.name()));
            }
        }
        return Optional.empty();
    }

    /** @param budgetOwner the subject of a sentence */
    public static CallFailure noPrice(String budgetOwner, String model, ModelMetadata facts) {
        return FailureKind.FORBIDDEN.because(
                "%s has a budget, and the model %s has no price%s. Give it one in the configuration."
                        .formatted(budgetOwner, model, facts.price() == null ? "" : " for its output"));
    }

    private static Optional<CallFailure> forbidden(String why) {
        return Optional.of(FailureKind.FORBIDDEN.because(why));
    }

    private static Optional<CallFailure> unfit(String why) {
        return Optional.of(FailureKind.INEXPRESSIBLE.because(why));
    }
}
