package io.drover.gateway.route;

import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Writes a call's reply once all later filters have completed, and closes the call however the exchange ends. */
final class ReplyWriteFilter implements GatewayFilter {

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        return Mono.using(
                () -> PendingHttpReply.attachTo(exchange),
                reply -> chain.filter(exchange).then(Mono.defer(reply::deliver)),
                PendingHttpReply::close);
    }
}
