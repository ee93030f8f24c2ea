package io.drover.gateway.filter.attempt;

import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptFilter;
import io.drover.gateway.call.AttemptOutcome;
import io.drover.gateway.call.Call;
import io.drover.gateway.recording.CallRecorder;
import io.drover.ledger.Bill;
import io.drover.routing.LoadBalancer;
import io.drover.routing.StoredResponseIndex;
import io.drover.routing.StoredResponseSize;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Journals an attempt before it is sent, and afterwards remembers the size of any response that the provider stored.
 */
@Component
public final class AttemptJournalFilter implements AttemptFilter {
    private final CallRecorder recorder;
    private final LoadBalancer balancer;
    private final StoredResponseIndex storedResponses;

    AttemptJournalFilter(CallRecorder recorder, LoadBalancer balancer, StoredResponseIndex storedResponses) {
        this.recorder = recorder;
        this.balancer = balancer;
        this.storedResponses = storedResponses;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, Mono<Void> next) {
        Call call = attempt.call();
        call.attempts().add(attempt);
        balancer.onUsed(attempt.target());
        if (call.isFree()) {
            return next;
        }
        attempt.onEnd(outcome -> rememberStoredResponse(attempt, outcome));
        return recorder.recordAttemptStart(call).then(AttemptFilter.unlessEnded(attempt, next));
    }

    /** A later call that continues a stored response pays for all of that response as input. */
    private void rememberStoredResponse(Attempt attempt, AttemptOutcome outcome) {
        if (outcome.storedResponseId() != null) {
            Bill bill = outcome.bill();
            storedResponses.remember(
                    outcome.storedResponseId(),
                    attempt.target(),
                    new StoredResponseSize(
                            bill.usage().totalInput() + bill.usage().output(), !bill.estimated()));
        }
    }
}
