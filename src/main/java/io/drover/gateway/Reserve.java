package io.drover.gateway;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.drover.access.Budgets;
import io.drover.conversation.Usage;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.Call;
import io.drover.ledger.Bill;
import java.math.BigDecimal;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Holds the attempt's worst-case cost against the budgets, and charges its real cost when it ends. */
@Component
final class Reserve implements AttemptFilter {
    /** The estimate of a prompt can be low, and writing it to a cache costs more than reading it. */
    private static final int INPUT_MARGIN = 2;

    private final Budgets budgets;

    Reserve(Budgets budgets) {
        this.budgets = budgets;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, GatewayFilterChain chain) {
        Call call = attempt.call();
        if (call.isFree()) {
            return chain.filter(attempt);
        }
        return call.acquire(
                        budgets.reserve(
                                call.payers(), call.hasBudget() ? worstCase(attempt) : BigDecimal.ZERO, call.day()),
                        hold -> attempt.onEnd(() ->
                                hold.settle(requireNonNullElse(attempt.bill().usd(), BigDecimal.ZERO))))
                .then(AttemptFilter.goOn(attempt, chain));
    }

    private static BigDecimal worstCase(Attempt attempt) {
        Call call = attempt.call();
        Usage most = Usage.of(call.outline().inputTokens() * INPUT_MARGIN, attempt.mostOutputTokens());
        // The planner gives a call with a budget no target without a price.
        return requireNonNull(Bill.of(most, true, attempt.target().deployment(), call.startedAt())
                .usd());
    }
}
