package io.drover.gateway;

import io.drover.catalog.Deployment;
import io.drover.catalog.Provider;
import io.drover.conversation.Dialect;
import io.drover.conversation.Failure;
import io.drover.dialect.Endpoint;
import io.drover.dialect.RequestOutline;
import io.drover.dialect.Splice;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.Call;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Makes the provider's request: the caller's own bytes, with the provider's name for the model spliced in. */
@Component
final class RewriteModel implements AttemptFilter {
    @Override
    public Mono<Void> filter(Attempt attempt, GatewayFilterChain chain) {
        Call call = attempt.call();
        Endpoint endpoint = call.endpoint();
        Deployment deployment = attempt.target().deployment();
        Provider provider = deployment.provider();
        Dialect dialect = provider.type().dialectFor(endpoint.dialect(), endpoint.operation());
        if (dialect != endpoint.dialect() || !provider.type().offers(endpoint.operation())) {
            throw Failure.INEXPRESSIBLE.because(
                    "The model %s is not served on this route. Use its provider's own dialect."
                            .formatted(attempt.target().model().name()));
        }
        RequestOutline outline = call.outline();
        String url = provider.url(dialect, endpoint.operation(), deployment.upstreamModel(), outline.stream());
        boolean beta = dialect == Dialect.MESSAGES
                && call.getRequest().getQueryParams().containsKey("beta");
        attempt.request(new Attempt.Request(
                dialect,
                beta ? url + "?beta=true" : url,
                Splice.forProvider(call.body(), outline, dialect, deployment.upstreamModel()),
                outline.usageOption() != null));
        return chain.filter(attempt);
    }
}
