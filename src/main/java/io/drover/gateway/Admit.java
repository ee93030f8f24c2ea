package io.drover.gateway;

import static java.util.Objects.requireNonNull;

import io.drover.access.ClientKey;
import io.drover.access.KeyLimits;
import io.drover.conversation.CallFailure;
import io.drover.conversation.Failure;
import io.drover.gateway.call.Call;
import io.drover.limits.Grant;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Applies the client key's own limits. Of several joined keys, the first with room takes the call. */
@Component
final class Admit implements CallFilter {
    private final KeyLimits limits;

    Admit(KeyLimits limits) {
        this.limits = limits;
    }

    @Override
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        CallFailure first = null;
        for (ClientKey key : call.keys()) {
            Grant grant = limits.admit(key, call.outline().inputTokens());
            if (grant instanceof Grant.Lease lease) {
                call.chargeTo(key);
                call.onRelease(() -> lease.release(call.bill().usage().rateLimited()));
                return chain.filter(call);
            }
            if (first == null && grant instanceof Grant.Refusal refusal) {
                first = Failure.KEY_LIMIT.because(
                        "This key has reached its limit of " + refusal.limit() + ".", refusal.retryAfter());
            }
        }
        throw requireNonNull(first);
    }
}
