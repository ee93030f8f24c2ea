package io.drover.gateway.call;

import static java.util.Objects.requireNonNull;

import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** A Gateway filter that runs once for each attempt at a provider. */
public interface AttemptFilter extends GatewayFilter {

    /** @param next the remaining filters, which complete once the attempt has a whole reply or a stream's first content */
    Mono<Void> filter(Attempt attempt, Mono<Void> next);

    @Override
    default Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        return filter(CallExchange.attemptIn(exchange), chain.filter(exchange));
    }

    /** Continues with {@code next} after a wait, unless the attempt was given up during that wait. */
    static Mono<Void> unlessEnded(Attempt attempt, Mono<Void> next) {
        return Mono.defer(() -> {
            AttemptOutcome outcome = attempt.outcome();
            return outcome == null ? next : Mono.error(requireNonNull(outcome.failure()));
        });
    }
}
