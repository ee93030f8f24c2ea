package io.drover.routing;

import static java.util.Objects.requireNonNull;

import io.drover.catalog.Deployment;
import io.drover.catalog.Model;
import io.drover.catalog.ModelFacts;
import io.drover.conversation.CallFailure;
import io.drover.conversation.Failure;
import io.drover.conversation.Modality;
import java.util.Comparator;
import java.util.Optional;

/** Why a call may not, or cannot, go somewhere. */
public final class Objections {
    private Objections() {}

    /** To a model none of whose deployments will do. What is wrong with the request comes before what is not allowed. */
    static CallFailure to(Model model, Demand demand) {
        return model.deployments().stream()
                .filter(deployment -> deployment.canary() == null)
                .flatMap(deployment -> to(model, deployment, demand).stream())
                .min(Comparator.comparingInt(objection -> objection.kind().status()))
                .orElseThrow();
    }

    static Optional<CallFailure> to(Model model, Deployment deployment, Demand demand) {
        ModelFacts facts = deployment.facts();
        if (!demand.allowsModel().test(model.name())) {
            return forbidden("This key may not use the model " + model.name() + ".");
        }
        if (!demand.allowsProvider().test(deployment.provider().name())) {
            return forbidden("This key may not use any provider of the model " + model.name() + ".");
        }
        if (demand.needsPrice() && !facts.isPricedFor(demand.operation())) {
            return Optional.of(noPrice(requireNonNull(demand.budgetOwner()), model.name(), facts));
        }
        if (demand.operation().embeds() && !deployment.provider().type().offers(demand.operation())) {
            return unfit("The model " + model.name() + " makes no embeddings.");
        }
        if (demand.hasTools() && facts.refusesTools()) {
            return unfit("The request has tools, which the model " + model.name() + " does not take.");
        }
        for (Modality modality : demand.modalities()) {
            if (facts.refuses(modality)) {
                return unfit("The request holds %s input, which the model %s does not take."
                        .formatted(modality.label(), model.name()));
            }
        }
        return Optional.empty();
    }

    /** @param budgetOwner the subject of a sentence */
    public static CallFailure noPrice(String budgetOwner, String model, ModelFacts facts) {
        return Failure.FORBIDDEN.because(
                "%s has a budget, and the model %s has no price%s. Give it one in the configuration."
                        .formatted(budgetOwner, model, facts.price() == null ? "" : " for its output"));
    }

    private static Optional<CallFailure> forbidden(String why) {
        return Optional.of(Failure.FORBIDDEN.because(why));
    }

    private static Optional<CallFailure> unfit(String why) {
        return Optional.of(Failure.INEXPRESSIBLE.because(why));
    }
}
