package io.drover.gateway.route;

import io.drover.gateway.socket.responses.ResponsesSocketFilter;
import java.util.List;
import org.springframework.cloud.gateway.filter.OrderedGatewayFilter;
import org.springframework.cloud.gateway.route.Route;
import org.springframework.cloud.gateway.route.RouteLocator;
import org.springframework.core.Ordered;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;

/** Defines the Gateway route of callers' WebSockets. The user's filters see the upgrade, and not the turns after it. */
@Component
final class SocketRouteLocator implements RouteLocator {

    private final OwnRoutes routes;
    private final ResponsesSocketFilter responses;

    SocketRouteLocator(OwnRoutes routes, ResponsesSocketFilter responses) {
        this.routes = routes;
        this.responses = responses;
    }

    @Override
    public Flux<Route> getRoutes() {
        return routes.routeOf(
                "responses-websocket",
                exchange -> ResponsesSocketFilter.matches(exchange.getRequest()),
                List.of(new OrderedGatewayFilter(responses, Ordered.LOWEST_PRECEDENCE)));
    }
}
