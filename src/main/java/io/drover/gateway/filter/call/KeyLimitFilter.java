package io.drover.gateway.filter.call;

import io.drover.access.BudgetService;
import io.drover.access.ClientKey;
import io.drover.access.KeyRateLimiter;
import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFilter;
import io.drover.routing.RoutePlanner;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Applies the limits of the client key and its team. Of several joined keys, the first with room takes the call. */
@Component
public final class KeyLimitFilter implements CallFilter {
    private final KeyRateLimiter limits;
    private final BudgetService budgets;

    KeyLimitFilter(KeyRateLimiter limits, BudgetService budgets) {
        this.limits = limits;
        this.budgets = budgets;
    }

    @Override
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        return admitAny(call, inOrderOfRoom(call)).then(chain.filter(call));
    }

    /** A key whose budget is reserved would have to wait, so another one goes before it. */
    private List<ClientKey> inOrderOfRoom(Call call) {
        return call.keys().size() == 1
                ? call.keys()
                : call.keys().stream()
                        .sorted(Comparator.comparing(key -> budgets.findRefusal(
                                        key.payers(call.snapshot().access()), call.day())
                                .isPresent()))
                        .toList();
    }

    private Mono<Void> admitAny(Call call, List<ClientKey> keys) {
        call.chargeTo(keys.get(0));
        Mono<Void> admitted = admit(call);
        // A refusal that waiting will cure is the more useful one.
        return keys.size() == 1
                ? admitted
                : admitted.onErrorResume(
                        CallFailure.class,
                        first -> admitAny(call, keys.subList(1, keys.size()))
                                .onErrorMap(later -> first.kind() == FailureKind.BUDGET_SPENT ? later : first));
    }

    /** The budget comes first, so that a call it refuses uses up no rate. */
    private Mono<Void> admit(Call call) {
        Optional<CallFailure> spent = call.isFree()
                ? Optional.empty()
                : budgets.findRefusal(call.payers(), call.day())
                        .filter(refusal -> refusal.kind() == FailureKind.BUDGET_SPENT);
        if (spent.isPresent()
                && !RoutePlanner.mayCostNothing(call.snapshot(), call.outline().model())) {
            return Mono.error(spent.get());
        }
        KeyRateLimiter.Scope scope =
                call.errand() != null || UploadSlot.isHeld(call) ? KeyRateLimiter.Scope.RATE : KeyRateLimiter.Scope.ALL;
        return call.acquire(
                limits.admit(call.payers(), call.outline().inputTokens(), scope),
                lease -> call.onRelease(() -> lease.release(call.bill().usage().rateLimitedTokens())));
    }
}
