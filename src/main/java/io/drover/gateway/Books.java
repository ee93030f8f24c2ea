package io.drover.gateway;

import io.drover.catalog.Model;
import io.drover.conversation.Failure;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.Call;
import io.drover.ledger.CallLog;
import io.drover.ledger.CallMeters;
import io.drover.ledger.CallRecord;
import io.drover.ledger.RepeatedRefusals;
import io.drover.ledger.journal.Journal;
import io.drover.ledger.journal.Line;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Hands a call to the journal, the meters and the log. */
@Component
final class Books {
    private final Journal journal;
    private final RepeatedRefusals refusals;
    private final CallMeters meters;
    private final CallLog log;

    Books(Journal journal, RepeatedRefusals refusals, CallMeters meters, CallLog log) {
        this.journal = journal;
        this.refusals = refusals;
        this.meters = meters;
        this.log = log;
    }

    /** Writes down what the call has cost if this process dies now. It fails if that cannot be done. */
    Mono<Void> open(Call call) {
        return Mono.create(done -> journal.append(
                Line.open(CallRecords.ifInterrupted(call)),
                call.channel().eventLoop(),
                written -> call.onLoop(() -> {
                    if (written) {
                        done.success();
                    } else {
                        done.error(
                                Failure.NOT_RECORDED.because(
                                        "Drover cannot record calls at the moment, and sends none unbilled. Its log says why."));
                    }
                })));
    }

    void close(Call call) {
        CallRecord record = CallRecords.of(call);
        // Anyone can make calls without a key, and must not be able to fill the disk with them. Token counts go on
        // when the journal is full, and must not either.
        if (call.keys().isEmpty() || (call.isFree() && !journal.fault().isEmpty()) || refusals.absorb(record)) {
            call.markRecorded();
        } else {
            // If this line is not written, the reply still goes out: it is paid for, and the open line stands for it.
            journal.append(Line.last(record), call.channel().eventLoop(), written -> call.onLoop(call::markRecorded));
        }
        for (Attempt attempt : call.attempts()) {
            meters.charge(
                    attempt.target().model().label(),
                    attempt.target().provider().name(),
                    attempt.bill());
        }
        meters.count(
                CallRecords.modelOf(call).map(Model::label).orElse(""),
                record.route().provider(),
                record.outcome(),
                call.elapsedNanos(),
                call.firstContentNanos());
        log.record(record);
    }
}
