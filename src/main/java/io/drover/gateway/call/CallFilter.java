package io.drover.gateway.call;

import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** A Gateway filter that runs once for each call. It answers the call itself, refuses it, or passes it on. */
public interface CallFilter extends GatewayFilter {

    /** @param next the remaining filters, which complete once the call has a whole reply or a stream's first content */
    Mono<Void> filter(Call call, Mono<Void> next);

    @Override
    default Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        return filter(CallExchange.callIn(exchange), chain.filter(exchange));
    }
}
