package io.drover.gateway.socket.realtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.dialect.codec.DroppedFields;
import io.drover.gateway.body.HeapBudgets;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptFilter;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallExchange;
import io.drover.gateway.call.CallFilter;
import io.drover.gateway.call.FilterChains;
import io.drover.gateway.call.ProviderRequest;
import io.drover.gateway.extension.ExtensionFilter;
import io.drover.gateway.failover.FailoverFilter;
import io.drover.gateway.filter.attempt.CircuitBreakerFilter;
import io.drover.gateway.filter.attempt.ProviderAuthFilter;
import io.drover.gateway.filter.attempt.ProviderHeadersFilter;
import io.drover.gateway.filter.attempt.ProviderQuotaFilter;
import io.drover.gateway.filter.call.AuthenticationFilter;
import io.drover.gateway.filter.call.KeyAdmissionFilter;
import io.drover.gateway.filter.call.TargetSelectionFilter;
import io.drover.gateway.guard.ForwardedTextGuard;
import io.drover.gateway.socket.ProviderSocket;
import io.drover.gateway.upstream.ProviderClients;
import io.drover.limits.MemoryBudget;
import io.drover.provider.spi.ProviderRoute;
import io.drover.resilience.Target;
import io.drover.routing.LoadBalancer;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Finds a provider for a Realtime session, with those of a call's filters that choose a target and hold its limits. Opening
 * a session costs nothing, so the filters for money and the journal are left to each {@link MeteredCall}.
 */
@Component
final class RealtimeOpener {

    /** The subprotocol by which a browser asks for the earlier version of the API. */
    private static final String BETA_SUBPROTOCOL = "openai-beta.realtime-v1";

    private final List<GatewayFilter> filters;
    private final ProviderClients clients;
    private final LoadBalancer balancer;
    private final MemoryBudget replyMemory;
    private final Clock clock;

    RealtimeOpener(BeanFactory beans, ProviderClients clients, LoadBalancer balancer, HeapBudgets heap, Clock clock) {
        this.clients = clients;
        this.balancer = balancer;
        this.replyMemory = heap.replies();
        this.clock = clock;
        ExtensionFilter extensions = beans.getBean(ExtensionFilter.class);
        this.filters = List.of(
                beans.getBean(AuthenticationFilter.class),
                (CallFilter) RealtimeOpener::readQuery,
                beans.getBean(KeyAdmissionFilter.class),
                (CallFilter) (call, next) -> extensions.filterRequest(call).then(next),
                beans.getBean(TargetSelectionFilter.class),
                beans.getBean(FailoverFilter.class),
                beans.getBean(CircuitBreakerFilter.class),
                (AttemptFilter) RealtimeOpener::writeRequest,
                beans.getBean(ProviderHeadersFilter.class),
                beans.getBean(ProviderQuotaFilter.class),
                beans.getBean(ProviderAuthFilter.class));
    }

    /** Emits the socket of the attempt that has won. It stays open until the call is released. */
    Mono<ProviderSocket> open(Call call) {
        Sinks.One<ProviderSocket> winner = Sinks.unsafe().one();
        AttemptFilter connect = (attempt, next) -> AttemptFilter.unlessEnded(
                attempt, connect(attempt).doOnNext(winner::tryEmitValue).then());
        List<GatewayFilter> all = new ArrayList<>(filters);
        all.add(connect);
        return call.scope()
                .start(() -> FilterChains.of(all).filter(CallExchange.of(call)))
                .then(winner.asMono());
    }

    private static Mono<Void> readQuery(Call call, Mono<Void> next) {
        ForwardedTextGuard.requireRealtimeAllowed(call.caller().keys(), call.snapshot());
        call.attributionHeaders().requireWithinLimits();
        call.body().setReceived("{}".getBytes(UTF_8), () -> RealtimeQuery.modelOf(call.request()));
        return next;
    }

    private static Mono<Void> writeRequest(Attempt attempt, Mono<Void> next) {
        Target target = attempt.target();
        ProviderRoute route = new ProviderRoute(
                ProviderApi.CHAT, Operation.REALTIME, target.deployment().upstreamModel(), false);
        attempt.setRequest(ProviderRequest.ofJson(
                target.provider(), route, List.of(), attempt.call().summary(), new DroppedFields()));
        if (attempt.call()
                .request()
                .http()
                .getHeaders()
                .getValuesAsList("sec-websocket-protocol")
                .contains(BETA_SUBPROTOCOL)) {
            attempt.providerHeaders().put("openai-beta", "realtime=v1");
        }
        return next;
    }

    private Mono<ProviderSocket> connect(Attempt attempt) {
        return Mono.create(opened -> {
            Call call = attempt.call();
            call.attempts().add(attempt);
            balancer.onUsed(attempt.target());
            new ProviderHandshake(attempt, opened, replyMemory, clock)
                    .start(clients.webSocketClientFor(
                            attempt.target().provider(), call.scope().eventLoop()));
        });
    }
}
