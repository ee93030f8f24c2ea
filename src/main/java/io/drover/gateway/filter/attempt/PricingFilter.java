package io.drover.gateway.filter.attempt;

import io.drover.access.Payer;
import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.dialect.scan.ExtraModel;
import io.drover.dialect.scan.RequestSummary;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptFilter;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallHeaders;
import io.drover.gateway.call.CostCalculator;
import io.drover.model.Deployment;
import io.drover.model.ModelMetadata;
import io.drover.routing.StoredResponseIndex;
import io.drover.routing.TargetEligibility;
import io.drover.routing.UpstreamModelResolver;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Works out the tariff of the request that is sent, and holds the models named inside it to the key's limits. */
@Component
public final class PricingFilter implements AttemptFilter {

    private final StoredResponseIndex storedResponses;

    PricingFilter(StoredResponseIndex storedResponses) {
        this.storedResponses = storedResponses;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, Mono<Void> next) {
        Call call = attempt.call();
        RequestSummary sent = attempt.request().summary();
        UpstreamModelResolver models =
                new UpstreamModelResolver(call.snapshot(), attempt.target().provider());
        List<CostCalculator.Extra> extras = new ArrayList<>(0);
        if (!call.isFree()) {
            sent.extraModels().forEach(named -> extras.add(allowed(named, attempt, models)));
        }
        attempt.setCostCalculator(new CostCalculator(
                sent,
                call.endpoint().operation(),
                attempt.target().deployment(),
                extras,
                storedResponses.sizeOf(sent.continuedId()),
                models::deploymentOf,
                call.startedAt()));
        return next;
    }

    private static CostCalculator.Extra allowed(ExtraModel named, Attempt attempt, UpstreamModelResolver models) {
        Call call = attempt.call();
        Deployment own = attempt.target().deployment();

        String shown = CallHeaders.bounded(named.name());
        if (models.namesOf(named.name()).noneMatch(call.caller().key()::allowsModel)) {
            throw FailureKind.FORBIDDEN.because(
                    shown.isEmpty()
                            ? "This key may use only some models, so it must name each of its fallbacks."
                            : "This key may not use the model " + shown
                                    + ", which the request names in a tool or as a fallback.");
        }
        Optional<Deployment> found = named.name().isEmpty() ? Optional.of(own) : models.deploymentOf(named.name());
        ModelMetadata facts = found.map(Deployment::metadata).orElse(ModelMetadata.UNKNOWN);
        for (Payer payer : call.caller().payers()) {
            if (payer.budget() != null && !facts.isPricedFor(Operation.GENERATE)) {
                throw TargetEligibility.noPriceFailure(payer.describe(), shown, facts);
            }
        }
        return new CostCalculator.Extra(named, found.orElse(own));
    }
}
