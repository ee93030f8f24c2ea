package io.drover.gateway.call;

import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** A step that runs once for each call. */
public interface CallFilter extends GatewayFilter {
    Mono<Void> filter(Call call, GatewayFilterChain chain);

    @Override
    default Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        return filter((Call) exchange, chain);
    }
}
