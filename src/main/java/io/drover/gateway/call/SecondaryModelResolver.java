package io.drover.gateway.call;

import io.drover.access.AllowLists;
import io.drover.access.Payer;
import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.dialect.scan.SecondaryModel;
import io.drover.model.Deployment;
import io.drover.model.ModelMetadata;
import io.drover.routing.TargetEligibility;
import io.drover.routing.UpstreamModelNameLookup;
import java.util.List;
import java.util.Optional;

/** Finds the deployments that give a price to the models which a request names in tools or as fallbacks. */
public record SecondaryModelResolver(UpstreamModelNameLookup models, AllowLists lists, List<Payer> payers) {

    /**
     * @param own the deployment of the request's own model
     * @throws CallFailure if the key may not use one of the models, or has a budget that an unpriced model would escape
     */
    public List<CostCalculator.Extra> resolve(List<SecondaryModel> extraModels, Deployment own) {
        return extraModels.stream().map(extraModel -> resolve(extraModel, own)).toList();
    }

    private CostCalculator.Extra resolve(SecondaryModel extraModel, Deployment own) {
        String displayName = StorableText.of(extraModel.name());
        if (models.namesOf(extraModel.name()).noneMatch(lists::allowsModel)) {
            throw FailureKind.FORBIDDEN.because(
                    displayName.isEmpty()
                            ? "This key may use only some models, so it must name each of its fallbacks."
                            : "This key may not use the model " + displayName
                                    + ", which the request names in a tool or as a fallback.");
        }
        Optional<Deployment> found =
                extraModel.name().isEmpty() ? Optional.of(own) : models.deploymentOf(extraModel.name());
        ModelMetadata metadata = found.map(Deployment::metadata).orElse(ModelMetadata.UNKNOWN);
        for (Payer payer : payers) {
            if (payer.budget() != null && !metadata.isPricedFor(Operation.GENERATE)) {
                throw TargetEligibility.noPriceFailure(payer.describe(), displayName, metadata);
            }
        }
        return new CostCalculator.Extra(extraModel, found.orElse(own));
    }
}
