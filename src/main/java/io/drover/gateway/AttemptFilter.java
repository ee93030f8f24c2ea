package io.drover.gateway;

import io.drover.gateway.call.Attempt;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** A step that runs once for each attempt. The rest of the chain completes at the reply's first content. */
interface AttemptFilter extends GatewayFilter {
    Mono<Void> filter(Attempt attempt, GatewayFilterChain chain);

    @Override
    default Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        return filter((Attempt) exchange, chain);
    }
}
