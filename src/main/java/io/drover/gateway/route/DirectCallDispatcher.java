package io.drover.gateway.route;

import io.drover.dialect.Endpoint;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.cloud.gateway.config.GatewayProperties;
import org.springframework.cloud.gateway.config.GlobalCorsProperties;
import org.springframework.cloud.gateway.event.RefreshRoutesResultEvent;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.cloud.gateway.route.RouteLocator;
import org.springframework.context.ApplicationListener;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/**
 * Starts a call without Gateway's search for a route and its chain of global filters, for as long as the user has added
 * nothing to either. They would then change nothing, and they are a large part of what a small call costs.
 */
@Component
final class DirectCallDispatcher implements ApplicationListener<RefreshRoutesResultEvent> {

    /** Gateway always has these global filters, and they act only on the routes that it proxies itself. */
    private static final Set<String> PROXYING_FILTERS = Set.of(
            "AdaptCachedBodyGlobalFilter",
            "ForwardPathFilter",
            "ForwardRoutingFilter",
            "NettyRoutingFilter",
            "NettyWriteResponseFilter",
            "NoLoadBalancerClientFilter",
            "RemoveCachedBodyFilter",
            "RouteToRequestUrlFilter",
            "WebsocketRoutingFilter");

    private final HttpCallStarter starter;
    private final RouteLocator routes;
    private final boolean hasUserFilters;
    private volatile boolean active;

    DirectCallDispatcher(
            HttpCallStarter starter,
            RouteLocator routes,
            List<GlobalFilter> globalFilters,
            GatewayProperties gateway,
            GlobalCorsProperties cors) {
        this.starter = starter;
        this.routes = routes;
        this.hasUserFilters = !gateway.getDefaultFilters().isEmpty()
                || !cors.getCorsConfigurations().isEmpty()
                || !globalFilters.stream().allMatch(DirectCallDispatcher::isForProxying);
    }

    @Override
    public void onApplicationEvent(RefreshRoutesResultEvent event) {
        active = false;
        if (event.isSuccess() && !hasUserFilters) {
            routes.getRoutes().all(OwnRoutes::isOwn).subscribe(allOwn -> active = allOwn);
        }
    }

    boolean isActive() {
        return active;
    }

    /** Runs the request if it is a call that may be started directly, and otherwise passes it to {@code otherwise}. */
    Mono<Void> dispatch(ServerWebExchange exchange, WebFilterChain otherwise) {
        Optional<Endpoint> endpoint =
                isActive() ? CallRouteLocator.endpointOf(exchange.getRequest()) : Optional.empty();
        return endpoint.isEmpty() ? otherwise.filter(exchange) : starter.run(endpoint.get(), exchange);
    }

    private static boolean isForProxying(GlobalFilter filter) {
        return filter.getClass().getPackageName().startsWith("org.springframework.cloud.gateway.")
                && PROXYING_FILTERS.contains(filter.getClass().getSimpleName());
    }
}
