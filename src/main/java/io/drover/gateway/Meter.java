package io.drover.gateway;

import io.drover.conversation.Usage;
import io.drover.dialect.ReplyWatch;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.Call;
import io.drover.ledger.Bill;
import io.drover.routing.Balancer;
import io.drover.routing.StoredState;
import java.util.Optional;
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
        attempt.bill(Bill.of(
                Usage.of(call.outline().inputTokens(), 0),
                true,
                attempt.target().deployment(),
                call.startedAt()));
        attempt.onEnd(() -> settle(attempt));
        return books.open(call).then(AttemptFilter.goOn(attempt, chain));
    }

    private void settle(Attempt attempt) {
        ReplyWatch watch = attempt.watch();
        if (watch == null || !attempt.mayBeCharged()) {
            attempt.bill(Bill.NOTHING);
            return;
        }
        attempt.bill(billOf(attempt, watch));
        if (watch.storedId() != null) {
            storedState.remember(watch.storedId(), attempt.target());
        }
    }

    /** A reply that was cut short has no counts, or only those of its beginning. */
    private static Bill billOf(Attempt attempt, ReplyWatch watch) {
        Call call = attempt.call();
        Optional<Usage> reported = watch.reported().filter(usage -> !usage.equals(Usage.NONE));
        boolean exact = reported.isPresent() && attempt.failure() == null;
        Usage usage = reported.orElseGet(() -> Usage.of(call.outline().inputTokens(), 0));
        if (!exact) {
            usage = usage.withOutput(
                    Math.max(usage.output(), Math.min(watch.estimatedOutputTokens(), attempt.mostOutputTokens())));
        }
        return Bill.of(usage, !exact, attempt.target().deployment(), call.startedAt());
    }
}
