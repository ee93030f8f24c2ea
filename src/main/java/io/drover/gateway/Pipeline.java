package io.drover.gateway;

import io.drover.conversation.Dialect;
import io.drover.dialect.Endpoint;
import io.drover.gateway.call.Errand;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.OrderedGatewayFilter;
import org.springframework.cloud.gateway.route.Route;
import org.springframework.cloud.gateway.route.RouteLocator;
import org.springframework.core.Ordered;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The one list of filters, and a Spring Cloud Gateway route through it for each dialect. */
@Component
final class Pipeline implements RouteLocator {
    private static final List<Class<? extends GatewayFilter>> FILTERS = List.of(
            // Once for each call. Deliver comes early so that it alone writes to the caller, refusals included.
            OpenCall.class,
            Deliver.class,
            Authenticate.class,
            ReadCall.class,
            Admit.class,
            Recall.class,
            Cache.class,
            PlanTargets.class,
            HoldUnseenTokens.class,
            FetchThoughts.class,
            EstimateCount.class,
            SplitEmbeddings.class,
            Failover.class,
            // Once for each attempt. A request is rewritten before it takes money or quota, since those
            // follow what is really sent, and a target may prove unable to express it.
            CircuitBreaker.class,
            RewriteModel.class,
            PriceRequest.class,
            Reserve.class,
            RateLimit.class,
            Meter.class,
            RewriteAuth.class,
            Forward.class);

    private final List<GatewayFilter> filters;
    private final List<Route> routes;

    Pipeline(BeanFactory beans) {
        // Ahead of all of Gateway's global filters, which Forward never lets a call reach.
        this.filters = IntStream.range(0, FILTERS.size())
                .<GatewayFilter>mapToObj(
                        i -> new OrderedGatewayFilter(beans.getBean(FILTERS.get(i)), Ordered.HIGHEST_PRECEDENCE + i))
                .toList();
        this.routes = Stream.of(Dialect.values())
                .map(dialect -> Route.async()
                        .id(dialect.label())
                        .uri("no://op")
                        .asyncPredicate(exchange -> Mono.just(endpointOf(exchange)
                                .filter(endpoint -> endpoint.dialect() == dialect)
                                .isPresent()))
                        .filters(filters)
                        .build())
                .toList();
    }

    @Override
    public Flux<Route> getRoutes() {
        return Flux.fromIterable(routes);
    }

    /** Runs the same filters for a call that Drover makes itself. To be subscribed to on its parent's event loop. */
    Mono<Errand.Result> run(Errand errand) {
        return from(0).filter(errand).then(Mono.fromSupplier(errand::result));
    }

    private GatewayFilterChain from(int index) {
        return exchange -> Mono.defer(() -> filters.get(index).filter(exchange, from(index + 1)));
    }

    static Optional<Endpoint> endpointOf(ServerWebExchange exchange) {
        if (exchange instanceof Errand) {
            return Optional.of(Endpoint.CHAT);
        }
        ServerHttpRequest request = exchange.getRequest();
        return HttpMethod.POST.equals(request.getMethod()) ? Endpoint.at(RequestPaths.of(request)) : Optional.empty();
    }
}
