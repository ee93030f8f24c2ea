package io.drover.gateway;

import io.drover.access.Payer;
import io.drover.catalog.Deployment;
import io.drover.catalog.ModelFacts;
import io.drover.conversation.Failure;
import io.drover.conversation.Operation;
import io.drover.dialect.ExtraModel;
import io.drover.dialect.RequestOutline;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallHeaders;
import io.drover.gateway.call.Tariff;
import io.drover.routing.Objections;
import io.drover.routing.StoredState;
import io.drover.routing.UpstreamModels;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Works out the tariff of the request that is sent, and holds the models named inside it to the key's limits. */
@Component
final class PriceRequest implements AttemptFilter {

    private final StoredState storedState;

    PriceRequest(StoredState storedState) {
        this.storedState = storedState;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, GatewayFilterChain chain) {
        Call call = attempt.call();
        RequestOutline sent = attempt.request().outline();
        List<Tariff.Extra> extras = new ArrayList<>(0);
        if (!call.isFree()) {
            sent.extraModels().forEach(named -> extras.add(allowed(named, attempt)));
        }
        attempt.tariff(new Tariff(
                sent,
                call.endpoint().operation(),
                attempt.target().deployment(),
                extras,
                storedState.tokensOf(sent.continues()),
                call.startedAt()));
        return chain.filter(attempt);
    }

    private static Tariff.Extra allowed(ExtraModel named, Attempt attempt) {
        Call call = attempt.call();
        Deployment own = attempt.target().deployment();
        UpstreamModels models = new UpstreamModels(call.snapshot(), own.provider());
        String shown = CallHeaders.bounded(named.name());
        if (models.namesOf(named.name()).noneMatch(call.key()::allowsModel)) {
            throw Failure.FORBIDDEN.because(
                    shown.isEmpty()
                            ? "This key may use only some models, so it must name each of its fallbacks."
                            : "This key may not use the model " + shown
                                    + ", which the request names in a tool or as a fallback.");
        }
        Optional<Deployment> found = named.name().isEmpty() ? Optional.of(own) : models.deploymentOf(named.name());
        ModelFacts facts = found.map(Deployment::facts).orElse(ModelFacts.UNKNOWN);
        for (Payer payer : call.payers()) {
            if (payer.budget() != null && !facts.isPricedFor(Operation.GENERATE)) {
                throw Objections.noPrice(payer.inWords(), shown, facts);
            }
        }
        return new Tariff.Extra(named, found.orElse(own));
    }
}
