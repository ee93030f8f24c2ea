package io.drover.gateway;

import io.drover.catalog.LiveConfig;
import io.drover.conversation.Failure;
import io.drover.conversation.Ids;
import io.drover.gateway.call.Call;
import io.drover.ledger.SteadyClock;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Begins a {@link Call} on the current configuration, and releases and records it however it ends. */
@Component
final class OpenCall implements GatewayFilter {
    private final LiveConfig config;
    private final SteadyClock clock;
    private final Books books;
    private final Traces traces;

    OpenCall(LiveConfig config, SteadyClock clock, Books books, Traces traces) {
        this.config = config;
        this.clock = clock;
        this.books = books;
        this.traces = traces;
        Ids.seed();
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        Call call = new Call(exchange, Pipeline.endpointOf(exchange).orElseThrow(), config.current(), clock.instant());
        traces.begin(call);
        call.onRelease(() -> books.close(call));
        return Mono.usingWhen(
                Mono.just(call),
                chain::filter,
                done -> release(call),
                (failed, error) -> abandon(call),
                OpenCall::abandon);
    }

    private static Mono<Void> abandon(Call call) {
        call.fail(Failure.CANCELLED.because("The caller hung up."));
        return release(call);
    }

    private static Mono<Void> release(Call call) {
        call.onLoop(call::close);
        return Mono.empty();
    }
}
