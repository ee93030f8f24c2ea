package io.drover.gateway.route;

import io.drover.common.Dialect;
import io.drover.dialect.Endpoint;
import io.drover.gateway.call.InternalCall;
import io.drover.gateway.call.RequestPaths;
import io.drover.gateway.failover.FailoverFilter;
import io.drover.gateway.filter.attempt.BudgetReservationFilter;
import io.drover.gateway.filter.attempt.CircuitBreakerFilter;
import io.drover.gateway.filter.attempt.ForwardingFilter;
import io.drover.gateway.filter.attempt.MeteringFilter;
import io.drover.gateway.filter.attempt.PricingFilter;
import io.drover.gateway.filter.attempt.ProviderAuthFilter;
import io.drover.gateway.filter.attempt.ProviderQuotaFilter;
import io.drover.gateway.filter.attempt.RequestRewriteFilter;
import io.drover.gateway.filter.call.AuthenticationFilter;
import io.drover.gateway.filter.call.CallLifecycleFilter;
import io.drover.gateway.filter.call.ConversationMemoryFilter;
import io.drover.gateway.filter.call.EmbeddingsSplitFilter;
import io.drover.gateway.filter.call.HiddenInputLimitFilter;
import io.drover.gateway.filter.call.KeyLimitFilter;
import io.drover.gateway.filter.call.ReasoningStateFetchFilter;
import io.drover.gateway.filter.call.ReplyCacheFilter;
import io.drover.gateway.filter.call.ReplyDeliveryFilter;
import io.drover.gateway.filter.call.RequestBodyFilter;
import io.drover.gateway.filter.call.RoutingFilter;
import io.drover.gateway.filter.call.TokenCountFallbackFilter;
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
public final class CallPipeline implements RouteLocator {
    private static final List<Class<? extends GatewayFilter>> FILTERS = List.of(
            // Once for each call. Deliver comes early so that it alone writes to the caller, refusals included.
            CallLifecycleFilter.class,
            ReplyDeliveryFilter.class,
            AuthenticationFilter.class,
            RequestBodyFilter.class,
            KeyLimitFilter.class,
            ConversationMemoryFilter.class,
            ReplyCacheFilter.class,
            RoutingFilter.class,
            ReasoningStateFetchFilter.class,
            TokenCountFallbackFilter.class,
            EmbeddingsSplitFilter.class,
            FailoverFilter.class,
            // Once for each attempt. A request is rewritten before it takes money or quota, since those
            // follow what is really sent, and a target may prove unable to express it.
            CircuitBreakerFilter.class,
            RequestRewriteFilter.class,
            PricingFilter.class,
            HiddenInputLimitFilter.class,
            BudgetReservationFilter.class,
            ProviderQuotaFilter.class,
            MeteringFilter.class,
            ProviderAuthFilter.class,
            ForwardingFilter.class);

    private final List<GatewayFilter> filters;
    private final List<Route> routes;

    CallPipeline(BeanFactory beans) {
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
    public Mono<InternalCall.Result> run(InternalCall internalCall) {
        return from(0).filter(internalCall).then(Mono.fromSupplier(internalCall::result));
    }

    private GatewayFilterChain from(int index) {
        return exchange -> Mono.defer(() -> filters.get(index).filter(exchange, from(index + 1)));
    }

    public static Optional<Endpoint> endpointOf(ServerWebExchange exchange) {
        if (exchange instanceof InternalCall) {
            return Optional.of(Endpoint.CHAT);
        }
        ServerHttpRequest request = exchange.getRequest();
        return HttpMethod.POST.equals(request.getMethod())
                ? Endpoint.fromPath(RequestPaths.of(request))
                : Optional.empty();
    }
}
