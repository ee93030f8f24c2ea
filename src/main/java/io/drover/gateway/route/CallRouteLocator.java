package io.drover.gateway.route;

import io.drover.common.Dialect;
import io.drover.dialect.Endpoint;
import io.drover.gateway.call.RequestPaths;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.NettyWriteResponseFilter;
import org.springframework.cloud.gateway.filter.OrderedGatewayFilter;
import org.springframework.cloud.gateway.route.Route;
import org.springframework.cloud.gateway.route.RouteLocator;
import org.springframework.core.Ordered;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;

/**
 * Defines one Spring Cloud Gateway route for each dialect, and one for media. Drover's filters take the two places that Gateway's own
 * proxying has: the reply is written around all ordinary filters, and the call is made after them. The user's
 * {@code default-filters} and global filters therefore see the request before Drover does, and the response before it is sent.
 */
@Component
final class CallRouteLocator implements RouteLocator {
    private static final String ENDPOINT_ATTRIBUTE = Endpoint.class.getName();

    private final List<GatewayFilter> ownFilters;
    private final OwnRoutes routes;

    CallRouteLocator(OwnRoutes routes, HttpCallStarter starter) {
        this.routes = routes;
        // The endpoint is the one that the request matched, even if a filter has rewritten its path since.
        GatewayFilter callStart =
                (exchange, chain) -> starter.awaitReply(exchange.getRequiredAttribute(ENDPOINT_ATTRIBUTE), exchange);
        this.ownFilters = List.of(
                new OrderedGatewayFilter(new ReplyWriteFilter(), NettyWriteResponseFilter.WRITE_RESPONSE_FILTER_ORDER),
                // Gateway's sort is stable, so this stays behind any other filter of the same order.
                new OrderedGatewayFilter(callStart, Ordered.LOWEST_PRECEDENCE));
    }

    @Override
    public Flux<Route> getRoutes() {
        return Flux.fromArray(Dialect.values())
                .concatMap(dialect -> routeOf(dialect.label(), dialect, OwnRoutes.Precedence.BEFORE_USER_ROUTES))
                .concatWith(routeOf("media", Dialect.CHAT, OwnRoutes.Precedence.AFTER_USER_ROUTES));
    }

    private Flux<Route> routeOf(String name, Dialect dialect, OwnRoutes.Precedence precedence) {
        Predicate<Endpoint> isServed = endpoint ->
                endpoint.dialect() == dialect && OwnRoutes.Precedence.of(endpoint.operation()) == precedence;
        return routes.routeOf(name, precedence, exchange -> matches(exchange, isServed), ownFilters);
    }

    static Optional<Endpoint> endpointOf(ServerHttpRequest request) {
        return HttpMethod.POST.equals(request.getMethod())
                ? Endpoint.fromPath(RequestPaths.of(request))
                : Optional.empty();
    }

    private static boolean matches(ServerWebExchange exchange, Predicate<Endpoint> isServed) {
        Optional<Endpoint> endpoint = endpointOf(exchange.getRequest()).filter(isServed);
        endpoint.ifPresent(found -> exchange.getAttributes().put(ENDPOINT_ATTRIBUTE, found));
        return endpoint.isPresent();
    }
}
