package io.drover.gateway.route;

import io.drover.common.Dialect;
import io.drover.dialect.Endpoint;
import io.drover.gateway.call.RequestPaths;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.cloud.gateway.config.GatewayProperties;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.NettyWriteResponseFilter;
import org.springframework.cloud.gateway.filter.OrderedGatewayFilter;
import org.springframework.cloud.gateway.filter.factory.GatewayFilterFactory;
import org.springframework.cloud.gateway.route.Route;
import org.springframework.cloud.gateway.route.RouteDefinition;
import org.springframework.cloud.gateway.route.RouteDefinitionRouteLocator;
import org.springframework.cloud.gateway.route.RouteLocator;
import org.springframework.cloud.gateway.support.ConfigurationService;
import org.springframework.core.Ordered;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Defines one Spring Cloud Gateway route for each dialect. Drover's filters take the two places that Gateway's own
 * proxying has: the reply is written around all ordinary filters, and the call is made after them. The user's
 * {@code default-filters} and global filters therefore see the request before Drover does, and the response before it is sent.
 */
@Component
final class CallRouteLocator implements RouteLocator {
    private static final String ENDPOINT_ATTRIBUTE = Endpoint.class.getName();

    /** Gateway's own routing filters pass over a route that has this scheme. */
    private static final URI NO_PROXYING = URI.create("no://op");

    /** A user's route has the order 0 unless it sets one, so it cannot take calls by accident. */
    private static final int ROUTE_ORDER = -1;

    private final List<GatewayFilter> ownFilters = new ArrayList<>();
    private final RouteLocator routesWithDefaultFilters;

    CallRouteLocator(
            CallStartFilter callStart,
            CallPipeline pipeline,
            GatewayProperties properties,
            ConfigurationService configurationService,
            List<GatewayFilterFactory<?>> filterFactories) {
        ownFilters.add(
                new OrderedGatewayFilter(new ReplyWriteFilter(), NettyWriteResponseFilter.WRITE_RESPONSE_FILTER_ORDER));
        // Gateway's sort is stable, so these stay in their order, and behind any other filter of the same order.
        Stream.concat(Stream.of(callStart), pipeline.filters().stream())
                .forEach(filter -> ownFilters.add(new OrderedGatewayFilter(filter, Ordered.LOWEST_PRECEDENCE)));
        // Only a route that is built from a definition gets the default filters.
        this.routesWithDefaultFilters = new RouteDefinitionRouteLocator(
                () -> Flux.fromArray(Dialect.values()).map(CallRouteLocator::definitionOf),
                List.of(),
                List.copyOf(filterFactories),
                properties,
                configurationService);
    }

    @Override
    public Flux<Route> getRoutes() {
        return Flux.fromArray(Dialect.values()).zipWith(routesWithDefaultFilters.getRoutes(), this::routeOf);
    }

    /** Returns the endpoint that the request matched, even if a filter has rewritten its path since. */
    static Endpoint matchedEndpoint(ServerWebExchange exchange) {
        return AzurePathFilter.withDeployment(exchange.getRequiredAttribute(ENDPOINT_ATTRIBUTE), exchange);
    }

    private static RouteDefinition definitionOf(Dialect dialect) {
        RouteDefinition definition = new RouteDefinition();
        definition.setId("drover-" + dialect.label());
        definition.setUri(NO_PROXYING);
        return definition;
    }

    private Route routeOf(Dialect dialect, Route withDefaultFilters) {
        return Route.async()
                .id(withDefaultFilters.getId())
                .uri(NO_PROXYING)
                .order(ROUTE_ORDER)
                .asyncPredicate(exchange -> Mono.just(matches(exchange, dialect)))
                .filters(withDefaultFilters.getFilters())
                .filters(ownFilters)
                .build();
    }

    private static boolean matches(ServerWebExchange exchange, Dialect dialect) {
        ServerHttpRequest request = exchange.getRequest();
        Optional<Endpoint> endpoint = HttpMethod.POST.equals(request.getMethod())
                ? Endpoint.fromPath(RequestPaths.of(request)).filter(found -> found.dialect() == dialect)
                : Optional.empty();
        endpoint.ifPresent(found -> exchange.getAttributes().put(ENDPOINT_ATTRIBUTE, found));
        return endpoint.isPresent();
    }
}
