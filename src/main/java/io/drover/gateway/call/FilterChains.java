package io.drover.gateway.call;

import java.util.List;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import reactor.core.publisher.Mono;

/** Joins filters into a chain. */
public final class FilterChains {
    private FilterChains() {}

    /** Each filter runs only once its result is subscribed to, so that it may hold the rest back or run it again. */
    public static GatewayFilterChain of(List<? extends GatewayFilter> filters) {
        GatewayFilterChain chain = exchange -> Mono.empty();
        for (int index = filters.size() - 1; index >= 0; index--) {
            GatewayFilter filter = filters.get(index);
            GatewayFilterChain rest = chain;
            chain = exchange -> Mono.defer(() -> filter.filter(exchange, rest));
        }
        return chain;
    }
}
