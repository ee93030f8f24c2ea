package io.drover.gateway;

import io.drover.dialect.ReplyWatch;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.Call;
import io.drover.ledger.Bill;
import io.drover.routing.Balancer;
import io.drover.routing.StoredState;
import io.drover.routing.UpstreamModels;
import java.util.OptionalLong;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Journals the attempt before it is made, and prices it when it ends. */
@Component
final class Meter implements AttemptFilter {
    private final Books books;
    private final Balancer balancer;
    private final StoredState storedState;

    Meter(Books books, Balancer balancer, StoredState storedState) {
        this.books = books;
        this.balancer = balancer;
        this.storedState = storedState;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, GatewayFilterChain chain) {
        Call call = attempt.call();
        call.attempts().add(attempt);
        balancer.used(attempt.target());
        if (call.isFree()) {
            return chain.filter(attempt);
        }
        // What it is taken to have cost if the process dies before it ends.
        attempt.bill(attempt.tariff().inputEstimate());
        attempt.onEnd(() -> settle(attempt));
        return books.open(call).then(AttemptFilter.goOn(attempt, chain));
    }

    private void settle(Attempt attempt) {
        ReplyWatch watch = attempt.watch();
        if (watch == null || !attempt.mayBeCharged()) {
            attempt.bill(Bill.NOTHING);
            return;
        }
        UpstreamModels models =
                new UpstreamModels(attempt.call().snapshot(), attempt.target().provider());
        Bill bill = attempt.tariff().billOf(watch, attempt.failure() == null, models::deploymentOf);
        attempt.bill(bill);
        if (watch.storedId() != null) {
            storedState.remember(
                    watch.storedId(),
                    attempt.target(),
                    bill.estimated()
                            ? OptionalLong.empty()
                            : OptionalLong.of(
                                    bill.usage().allInput() + bill.usage().output()));
        }
    }
}
