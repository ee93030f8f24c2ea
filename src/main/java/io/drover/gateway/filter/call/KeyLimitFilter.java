package io.drover.gateway.filter.call;

import io.drover.access.BudgetService;
import io.drover.access.ClientKey;
import io.drover.access.KeyRateLimiter;
import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFilter;
import io.drover.gateway.call.CallRequest;
import io.drover.routing.RoutePlanner;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Applies the limits of the client key and its team. Of several joined keys, the first within its limits is charged.
 */
@Component
public final class KeyLimitFilter implements CallFilter {
    private final KeyRateLimiter rateLimiter;
    private final BudgetService budgets;

    KeyLimitFilter(KeyRateLimiter rateLimiter, BudgetService budgets) {
        this.rateLimiter = rateLimiter;
        this.budgets = budgets;
    }

    @Override
    public Mono<Void> filter(Call call, Mono<Void> next) {
        return admitAny(call, keysWithBudgetFirst(call)).then(next);
    }

    /** Puts the keys whose budget is spent or fully reserved last, because the call would fail or wait with them. */
    private List<ClientKey> keysWithBudgetFirst(Call call) {
        return call.caller().keys().size() == 1
                ? call.caller().keys()
                : call.caller().keys().stream()
                        .sorted(Comparator.comparing(key -> budgets.findRefusal(
                                        key.payers(call.snapshot().access()), call.day())
                                .isPresent()))
                        .toList();
    }

    private Mono<Void> admitAny(Call call, List<ClientKey> keys) {
        call.caller().chargeTo(keys.get(0));
        Mono<Void> admitted = admit(call);
        // If every key refuses, a refusal that ends by waiting is more useful to the caller than a spent budget.
        return keys.size() == 1
                ? admitted
                : admitted.onErrorResume(
                        CallFailure.class,
                        first -> admitAny(call, keys.subList(1, keys.size()))
                                .onErrorMap(later -> first.kind() == FailureKind.BUDGET_SPENT ? later : first));
    }

    /** Checks the budget first, so that a call which the budget refuses uses none of the rate limits. */
    private Mono<Void> admit(Call call) {
        Optional<CallFailure> spent = call.isFree()
                ? Optional.empty()
                : budgets.findRefusal(call.caller().payers(), call.day())
                        .filter(refusal -> refusal.kind() == FailureKind.BUDGET_SPENT);
        if (spent.isPresent()
                && !RoutePlanner.mayCostNothing(call.snapshot(), call.summary().model())) {
            return Mono.error(spent.get());
        }
        KeyRateLimiter.Scope scope = KeyRateLimiter.Scope.RATE;
        if (!hasSlotOfChargedKey(call)) {
            // Another key's slot is released first, because the two keys may share a team.
            call.heldLimits().releaseSlot();
            scope = KeyRateLimiter.Scope.ALL;
        }
        long tokens = call.summary().inputTokens();
        return call.scope().acquire(rateLimiter.admit(call.caller().payers(), tokens, scope), lease -> {
            call.heldLimits().addTokens(tokens);
            call.scope()
                    .onClose(() -> lease.release(call.attempts().bill().usage().rateLimitedTokens()));
        });
    }

    /** An internal call runs in the slot of its enclosing request, unless it is charged to another of the joined keys. */
    private static boolean hasSlotOfChargedKey(Call call) {
        CallRequest.Internal internal = call.request().internal();
        String keyId = call.caller().keyId();
        return internal == null
                ? call.heldLimits().hasSlotOf(keyId)
                : internal.keys().get(0).id().equals(keyId);
    }
}
