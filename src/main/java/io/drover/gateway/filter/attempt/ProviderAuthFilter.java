package io.drover.gateway.filter.attempt;

import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptFilter;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Sets the provider's key. It comes last, because a signature covers the final headers and body. */
@Component
public final class ProviderAuthFilter implements AttemptFilter {

    @Override
    public Mono<Void> filter(Attempt attempt, Mono<Void> next) {
        attempt.target().provider().authenticate(attempt.target().key(), attempt.providerHeaders());
        return next;
    }
}
