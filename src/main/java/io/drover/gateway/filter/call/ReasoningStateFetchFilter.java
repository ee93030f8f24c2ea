package io.drover.gateway.filter.call;

import static java.util.Objects.requireNonNull;

import io.drover.cache.ReasoningStateCache;
import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFilter;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Fetches the reasoning of a Chat caller's earlier tool calls, which another replica may have answered. */
@Component
public final class ReasoningStateFetchFilter implements CallFilter {
    private final ReasoningStateCache reasoningState;

    ReasoningStateFetchFilter(ReasoningStateCache reasoningState) {
        this.reasoningState = reasoningState;
    }

    @Override
    public Mono<Void> filter(Call call, Mono<Void> next) {
        boolean needed = reasoningState.isShared()
                && call.endpoint().dialect() == Dialect.CHAT
                && call.endpoint().operation() == Operation.GENERATE
                && requireNonNull(call.plan()).targets().stream()
                        .anyMatch(target -> target.deployment()
                                        .apiFor(
                                                Dialect.CHAT,
                                                Operation.GENERATE,
                                                call.summary().hasTools())
                                != ProviderApi.CHAT);
        return needed
                ? call.scope()
                        .resume(reasoningState.prefetch(
                                call.caller().keys(), call.body().bytes()))
                        .then(next)
                : next;
    }
}
