package io.drover.gateway.route;

import io.drover.dialect.Endpoint;
import io.drover.gateway.call.CallRequest;
import io.drover.gateway.call.RequestPaths;
import io.drover.gateway.socket.SocketUpgrader;
import io.drover.gateway.socket.responses.ResponsesSocketService;
import java.util.List;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.OrderedGatewayFilter;
import org.springframework.cloud.gateway.route.Route;
import org.springframework.cloud.gateway.route.RouteLocator;
import org.springframework.core.Ordered;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;

/** Defines the Gateway route of callers' WebSockets. The user's filters see the upgrade, and not the turns after it. */
@Component
final class SocketRouteLocator implements RouteLocator {

    private final OwnRoutes routes;
    private final ResponsesSocketService responses;

    SocketRouteLocator(OwnRoutes routes, ResponsesSocketService responses) {
        this.routes = routes;
        this.responses = responses;
    }

    @Override
    public Flux<Route> getRoutes() {
        GatewayFilter serve = (exchange, chain) -> responses.serve(
                CallRequest.external(AzurePathFilter.withDeployment(Endpoint.RESPONSES, exchange), exchange));
        return routes.routeOf(
                "responses-websocket",
                exchange -> isResponsesUpgrade(exchange.getRequest()),
                List.of(new OrderedGatewayFilter(serve, Ordered.LOWEST_PRECEDENCE)));
    }

    private static boolean isResponsesUpgrade(ServerHttpRequest request) {
        return SocketUpgrader.isUpgrade(request)
                && Endpoint.fromPath(RequestPaths.of(request))
                        .filter(Endpoint.RESPONSES::equals)
                        .isPresent();
    }
}
