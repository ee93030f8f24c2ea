package io.drover.gateway;

import static java.util.Objects.requireNonNull;

import io.drover.conversation.Dialect;
import io.drover.conversation.Operation;
import io.drover.dialect.Endpoint;
import io.drover.gateway.call.Call;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Fetches the reasoning of a Chat caller's earlier tool calls, which another replica may have answered. */
@Component
final class FetchThoughts implements CallFilter {
    private final KeptThoughts thoughts;

    FetchThoughts(KeptThoughts thoughts) {
        this.thoughts = thoughts;
    }

    @Override
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        boolean needed = thoughts.isShared()
                && call.endpoint().equals(Endpoint.CHAT)
                && requireNonNull(call.plan()).targets().stream()
                        .anyMatch(target -> target.deployment()
                                        .dialectFor(
                                                Dialect.CHAT,
                                                Operation.GENERATE,
                                                call.outline().hasTools())
                                != Dialect.CHAT);
        return needed
                ? call.resume(thoughts.fetch(call.keys(), call.body())).then(chain.filter(call))
                : chain.filter(call);
    }
}
