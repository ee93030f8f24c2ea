package io.drover.gateway.route;

import io.drover.dialect.Endpoint;
import io.drover.gateway.call.CallRequest;
import io.drover.gateway.call.RequestPaths;
import io.drover.gateway.socket.SocketUpgrader;
import io.drover.gateway.socket.realtime.RealtimeSocketService;
import io.drover.gateway.socket.responses.ResponsesSocketService;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.OrderedGatewayFilter;
import org.springframework.cloud.gateway.route.Route;
import org.springframework.cloud.gateway.route.RouteLocator;
import org.springframework.core.Ordered;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Defines the Gateway route of callers' WebSockets. The user's filters see the upgrade, and not the turns after it. */
@Component
final class SocketRouteLocator implements RouteLocator {

    private final OwnRoutes routes;
    private final ResponsesSocketService responses;
    private final RealtimeSocketService realtime;

    SocketRouteLocator(OwnRoutes routes, ResponsesSocketService responses, RealtimeSocketService realtime) {
        this.routes = routes;
        this.responses = responses;
        this.realtime = realtime;
    }

    @Override
    public Flux<Route> getRoutes() {
        return Flux.concat(
                routeOf(
                        "responses-websocket",
                        SocketRouteLocator::isResponsesUpgrade,
                        Endpoint.RESPONSES,
                        responses::serve),
                routeOf(
                        "realtime",
                        request -> Endpoint.isRealtimePath(RequestPaths.of(request)),
                        Endpoint.REALTIME,
                        realtime::serve));
    }

    private Flux<Route> routeOf(
            String name,
            Predicate<ServerHttpRequest> matches,
            Endpoint endpoint,
            Function<CallRequest, Mono<Void>> service) {
        GatewayFilter serve = (exchange, chain) -> service.apply(AzurePathFilter.callRequestOf(endpoint, exchange));
        return routes.routeOf(
                name,
                OwnRoutes.Precedence.of(endpoint.operation()),
                exchange -> matches.test(exchange.getRequest()),
                List.of(new OrderedGatewayFilter(serve, Ordered.LOWEST_PRECEDENCE)));
    }

    private static boolean isResponsesUpgrade(ServerHttpRequest request) {
        return SocketUpgrader.isUpgrade(request)
                && Endpoint.fromPath(RequestPaths.of(request))
                        .filter(Endpoint.RESPONSES::equals)
                        .isPresent();
    }
}
