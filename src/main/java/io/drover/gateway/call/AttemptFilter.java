package io.drover.gateway.call;

import static java.util.Objects.requireNonNull;

import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** A step that runs once for each attempt. The rest of the chain completes at the reply's first content. */
public interface AttemptFilter extends GatewayFilter {
    Mono<Void> filter(Attempt attempt, GatewayFilterChain chain);

    /** The rest of the chain, after a wait in which the attempt may have been given up. */
    static Mono<Void> goOn(Attempt attempt, GatewayFilterChain chain) {
        return Mono.defer(
                () -> attempt.isEnded() ? Mono.error(requireNonNull(attempt.failure())) : chain.filter(attempt));
    }

    @Override
    default Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        return filter((Attempt) exchange, chain);
    }
}
