package io.drover.gateway;

import io.drover.gateway.call.Attempt;
import io.drover.gateway.upstream.ProviderClients;
import io.drover.gateway.upstream.Relay;
import io.drover.limits.ByteBudget;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Ends the chain: calls the provider, and completes once the reply has content. */
@Component
final class Forward implements AttemptFilter {
    private final ProviderClients clients;
    private final Clock clock;
    private final ByteBudget replyBytes = new ByteBudget();

    Forward(ProviderClients clients, Clock clock, MeterRegistry meters) {
        Gauge.builder("drover.reply.bytes.in.flight", replyBytes::held)
                .description("Large replies held in memory")
                .register(meters);
        this.clients = clients;
        this.clock = clock;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, GatewayFilterChain chain) {
        return Mono.create(ready -> new Relay(attempt, ready, clock, replyBytes)
                .begin(clients.clientFor(
                        attempt.target().provider(), attempt.call().channel().eventLoop(), attempt.reconnects())));
    }
}
