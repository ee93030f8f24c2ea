package io.drover.gateway.filter.attempt;

import io.drover.dialect.ReplyScanner;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptFilter;
import io.drover.gateway.call.Call;
import io.drover.gateway.recording.CallRecorder;
import io.drover.ledger.Bill;
import io.drover.routing.LoadBalancer;
import io.drover.routing.StoredResponseIndex;
import io.drover.routing.StoredSize;
import io.drover.routing.UpstreamModelResolver;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Journals the attempt before it is made, and prices it when it ends. */
@Component
public final class MeteringFilter implements AttemptFilter {
    private final CallRecorder recorder;
    private final LoadBalancer balancer;
    private final StoredResponseIndex storedResponses;

    MeteringFilter(CallRecorder recorder, LoadBalancer balancer, StoredResponseIndex storedResponses) {
        this.recorder = recorder;
        this.balancer = balancer;
        this.storedResponses = storedResponses;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, GatewayFilterChain chain) {
        Call call = attempt.call();
        call.attempts().add(attempt);
        balancer.onUsed(attempt.target());
        if (call.isFree()) {
            return chain.filter(attempt);
        }
        // What it is taken to have cost if the process dies before it ends.
        attempt.bill(attempt.tariff().inputEstimate());
        attempt.onEnd(() -> settle(attempt));
        return recorder.open(call).then(AttemptFilter.goOn(attempt, chain));
    }

    private void settle(Attempt attempt) {
        ReplyScanner scanner = attempt.watch();
        if (scanner == null || !attempt.mayBeCharged()) {
            attempt.bill(Bill.NOTHING);
            return;
        }
        UpstreamModelResolver models = new UpstreamModelResolver(
                attempt.call().snapshot(), attempt.target().provider());
        Bill bill = attempt.tariff().billOf(scanner, attempt.failure() == null, models::deploymentOf);
        attempt.bill(bill);
        if (scanner.storedId() != null) {
            storedResponses.remember(
                    scanner.storedId(),
                    attempt.target(),
                    new StoredSize(bill.usage().totalInput() + bill.usage().output(), !bill.estimated()));
        }
    }
}
