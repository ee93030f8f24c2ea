package io.drover.gateway.filter.attempt;

import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptFilter;
import io.drover.gateway.call.Call;
import io.drover.gateway.recording.CallRecorder;
import io.drover.routing.LoadBalancer;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Counts an attempt as sent, for its call and for the load balancer, and journals it before it goes out. */
@Component
public final class AttemptJournalFilter implements AttemptFilter {
    private final CallRecorder recorder;
    private final LoadBalancer balancer;

    AttemptJournalFilter(CallRecorder recorder, LoadBalancer balancer) {
        this.recorder = recorder;
        this.balancer = balancer;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, Mono<Void> next) {
        Call call = attempt.call();
        call.attempts().add(attempt);
        balancer.onUsed(attempt.target());
        if (call.isFree()) {
            return next;
        }
        return recorder.recordAttemptStart(call).then(AttemptFilter.unlessEnded(attempt, next));
    }
}
