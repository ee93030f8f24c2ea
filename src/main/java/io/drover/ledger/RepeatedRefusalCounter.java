package io.drover.ledger;

import io.drover.common.FailureKind;
import io.drover.store.Database;
import java.time.Clock;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/**
 * Counts a key's refused calls in the totals alone once it has had many. No limit slows a caller who is being refused, so
 * a row and a journal line for each would let any key fill the disk. These calls cost nothing, which is why their counts
 * may wait in memory for half a second.
 */
@Component
public final class RepeatedRefusalCounter implements AutoCloseable {
    private record Kind(String keyId, int status) {}

    /** The refusals of one kind on one day. */
    private static final class Run {
        final long day;
        final Set<List<String>> names = new HashSet<>();
        int listed;
        long lastListedAt;

        Run(long day) {
            this.day = day;
        }
    }

    private static final Logger log = LoggerFactory.getLogger(RepeatedRefusalCounter.class);
    /** After these, one in each minute still gets a row, so that the list of calls shows that the refusals go on. */
    private static final int LISTED_EACH_DAY = 1000;
    /** Each client and session name makes rows of totals that are kept for good. */
    private static final int NAMES_EACH_DAY = 10;

    private static final int MOST_RUNS = 10_000;
    private static final String OTHER_NAME = "(other)";
    /** An attempt that ends in one of these was stopped before anything was journaled or sent. */
    private static final Set<String> NEVER_SENT =
            Set.of(FailureKind.BUDGET_SPENT.label(), FailureKind.BUDGET_RESERVED.label());

    private final UsageTotalsTable totals;
    private final Database database;
    private final Clock clock;
    private final Map<Kind, Run> runs = new LinkedHashMap<>(16, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<Kind, Run> eldest) {
            return size() > MOST_RUNS;
        }
    };
    private Map<UsageTotalsTable.Cell, UsageTotals> unsaved = new HashMap<>();

    RepeatedRefusalCounter(UsageTotalsTable totals, Database database, Clock clock) {
        this.totals = totals;
        this.database = database;
        this.clock = clock;
    }

    /** Returns true if the call has been counted here, and must not go to the journal. Never waits for the database. */
    public boolean absorb(CallRecord call) {
        return call.status() >= 400
                && call.attempts().stream().allMatch(attempt -> NEVER_SENT.contains(attempt.outcome()))
                && countIfRepeated(call);
    }

    private synchronized boolean countIfRepeated(CallRecord call) {
        long now = clock.millis();
        long today = TotalsGranularity.DAY.startOf(now);
        Run run = runs.compute(
                new Kind(call.caller().keyId(), call.status()),
                (kind, known) -> known != null && known.day == today ? known : new Run(today));
        if (run.listed < LISTED_EACH_DAY
                || TotalsGranularity.MINUTE.startOf(now) != TotalsGranularity.MINUTE.startOf(run.lastListedAt)) {
            run.listed++;
            run.lastListedAt = now;
            return false;
        }
        // Dating them with the last listed one keeps them inside a report that begins just before the refusals did.
        long minute = TotalsGranularity.MINUTE.startOf(call.startedAt());
        long countedAt = minute == TotalsGranularity.MINUTE.startOf(now) ? run.lastListedAt : minute;
        UsageTotalsTable.tally(withBoundedNames(call, run), TotalsGranularity.MINUTE, countedAt, unsaved);
        return true;
    }

    private static CallRecord withBoundedNames(CallRecord call, Run run) {
        CallRecord.Caller caller = call.caller();
        List<String> names = List.of(caller.client(), caller.session());
        if (run.names.contains(names) || (run.names.size() < NAMES_EACH_DAY && run.names.add(names))) {
            return call;
        }
        boolean knownClient = run.names.stream().anyMatch(known -> known.get(0).equals(caller.client()));
        return new CallRecord(
                call.id(),
                call.startedAt(),
                new CallRecord.Caller(
                        caller.keyId(),
                        caller.key(),
                        caller.team(),
                        knownClient ? caller.client() : OTHER_NAME,
                        caller.session().isEmpty() ? "" : OTHER_NAME,
                        caller.requestId(),
                        caller.traceId()),
                call.route(),
                call.status(),
                call.outcome(),
                call.latencyMs(),
                call.firstContentMs(),
                call.attempts());
    }

    @Scheduled(fixedDelay = 500)
    void save() {
        Map<UsageTotalsTable.Cell, UsageTotals> taken = takeUnsaved();
        if (taken.isEmpty()) {
            return;
        }
        try {
            database.inTransaction(() -> totals.add(taken));
        } catch (DataAccessException | TransactionException e) {
            log.debug("The counts of refusals wait until the database takes them", e);
            putBack(taken);
        }
    }

    private synchronized Map<UsageTotalsTable.Cell, UsageTotals> takeUnsaved() {
        Map<UsageTotalsTable.Cell, UsageTotals> taken = unsaved;
        unsaved = new HashMap<>();
        return taken;
    }

    private synchronized void putBack(Map<UsageTotalsTable.Cell, UsageTotals> taken) {
        unsaved.forEach((cell, sums) -> taken.merge(cell, sums, UsageTotals::plus));
        unsaved = taken;
    }

    @Override
    public void close() {
        save();
    }
}
