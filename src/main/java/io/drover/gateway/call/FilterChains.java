package io.drover.gateway.call;

import java.util.List;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;

/** Joins filters into a chain. */
public final class FilterChains {

    /**
     * One filter and those after it. Most filters only pass a call on, and they run in a loop, because subscribing to each
     * in turn makes a deep stack that is slow to run and to compile.
     */
    private static final class RemainingFilters extends Mono<Void> {
        private final GatewayFilter first;
        private final GatewayFilterChain rest;
        private final ServerWebExchange exchange;

        RemainingFilters(GatewayFilter first, GatewayFilterChain rest, ServerWebExchange exchange) {
            this.first = first;
            this.rest = rest;
            this.exchange = exchange;
        }

        @Override
        public void subscribe(CoreSubscriber<? super Void> subscriber) {
            Mono.defer(this::runWhilePassedOn).subscribe(subscriber);
        }

        private Mono<Void> runWhilePassedOn() {
            Mono<Void> result = this;
            while (result instanceof RemainingFilters remaining) {
                result = remaining.first.filter(remaining.exchange, remaining.rest);
            }
            return result;
        }
    }

    private FilterChains() {}

    /** Each filter runs only once its result is subscribed to, so that it may hold the rest back or run it again. */
    public static GatewayFilterChain of(List<? extends GatewayFilter> filters) {
        GatewayFilterChain chain = exchange -> Mono.empty();
        for (int index = filters.size() - 1; index >= 0; index--) {
            GatewayFilter filter = filters.get(index);
            GatewayFilterChain rest = chain;
            chain = exchange -> new RemainingFilters(filter, rest, exchange);
        }
        return chain;
    }
}
