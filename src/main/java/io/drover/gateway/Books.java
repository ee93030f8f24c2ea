package io.drover.gateway;

import io.drover.catalog.Model;
import io.drover.conversation.CallFailure;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallHeaders;
import io.drover.ledger.AttemptRecord;
import io.drover.ledger.CallLog;
import io.drover.ledger.CallMeters;
import io.drover.ledger.CallRecord;
import io.drover.resilience.Target;
import io.drover.routing.Plan;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Turns a call into its record, and hands that to the ledger. */
@Component
final class Books {
    private final CallMeters meters;
    private final CallLog log;

    Books(CallMeters meters, CallLog log) {
        this.meters = meters;
        this.log = log;
    }

    void close(Call call) {
        CallRecord record = recordOf(call);
        meters.record(record);
        log.record(record);
    }

    static CallRecord recordOf(Call call) {
        CallFailure failure = call.failure();
        return new CallRecord(
                call.id(),
                call.startedAt(),
                callerOf(call),
                routeOf(call),
                failure == null ? 200 : failure.kind().status(),
                outcomeOf(failure),
                call.elapsedNanos(),
                call.firstContentNanos(),
                call.attempts().stream().map(Books::recordOf).toList());
    }

    private static AttemptRecord recordOf(Attempt attempt) {
        Target target = attempt.target();
        return new AttemptRecord(
                target.model().name(),
                target.model().label(),
                target.provider().name(),
                target.key().id(),
                outcomeOf(attempt.failure()),
                TimeUnit.NANOSECONDS.toMillis(attempt.startNanos()),
                TimeUnit.NANOSECONDS.toMillis(attempt.elapsedNanos()),
                attempt.bill());
    }

    private static CallRecord.Caller callerOf(Call call) {
        boolean known = !call.keys().isEmpty();
        CallHeaders headers = call.headers();
        String traceId = headers.traceId();
        return new CallRecord.Caller(
                known ? call.key().id() : "",
                known ? call.key().name() : "",
                headers.client(),
                call.session(),
                headers.requestId(),
                traceId.isEmpty() ? CallHeaders.traceIdIn(call.traceparent()) : traceId);
    }

    private static CallRecord.Route routeOf(Call call) {
        List<Attempt> attempts = call.attempts();
        Attempt last = call.winner() != null || attempts.isEmpty() ? call.winner() : attempts.get(attempts.size() - 1);
        Plan plan = call.plan();
        Model model = last != null ? last.target().model() : plan != null ? plan.model() : null;
        return new CallRecord.Route(
                call.endpoint().dialect(),
                call.isRead() && call.outline().stream(),
                model == null ? "" : model.name(),
                model == null ? "" : model.label(),
                last == null ? "" : last.target().provider().name());
    }

    private static String outcomeOf(@Nullable CallFailure failure) {
        return failure == null ? CallRecord.OK : failure.kind().label();
    }
}
