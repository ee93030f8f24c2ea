package io.drover.gateway;

import static java.util.Objects.requireNonNull;

import io.drover.access.Budgets;
import io.drover.access.ClientKey;
import io.drover.access.KeyLimits;
import io.drover.conversation.CallFailure;
import io.drover.conversation.Failure;
import io.drover.gateway.call.Call;
import io.drover.limits.Grant;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Applies the limits of the client key and its team. Of several joined keys, the first with room takes the call. */
@Component
final class Admit implements CallFilter {
    private final KeyLimits limits;
    private final Budgets budgets;

    Admit(KeyLimits limits, Budgets budgets) {
        this.limits = limits;
        this.budgets = budgets;
    }

    @Override
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        CallFailure refusal = null;
        for (ClientKey key : call.keys()) {
            call.chargeTo(key);
            CallFailure own = admit(call);
            if (own == null) {
                return chain.filter(call);
            }
            // A refusal that waiting will cure is the more useful one.
            refusal = refusal == null || refusal.kind() == Failure.BUDGET_SPENT ? own : refusal;
        }
        throw requireNonNull(refusal);
    }

    /** The budget comes first, so that a call it refuses uses up no rate. */
    private @Nullable CallFailure admit(Call call) {
        CallFailure broke = call.isFree()
                ? null
                : budgets.refusal(call.payers(), call.day()).orElse(null);
        if (broke != null) {
            return broke;
        }
        Grant grant = limits.admit(
                call.payers(),
                call.outline().inputTokens(),
                call.errand() == null ? KeyLimits.Share.ALL : KeyLimits.Share.RATE);
        if (grant instanceof Grant.Refusal refusal) {
            return KeyLimits.failureOf(refusal);
        }
        call.onRelease(() -> ((Grant.Lease) grant).release(call.bill().usage().rateLimited()));
        return null;
    }
}
