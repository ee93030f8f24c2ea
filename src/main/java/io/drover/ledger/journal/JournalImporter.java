package io.drover.ledger.journal;

import io.drover.config.ConfigException;
import io.drover.ledger.CallTable;
import io.drover.ledger.JumpTolerantClock;
import io.drover.ledger.UsageTotalsTable;
import io.drover.store.DataDirectory;
import io.drover.store.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/** Moves sealed segments into the database. A segment goes only after its commit, and applying it twice does no harm. */
@Component
public final class JournalImporter {
    private static final Logger log = LoggerFactory.getLogger(JournalImporter.class);

    private final JournalFiles files;
    private final Database database;
    private final CallTable calls;
    private final UsageTotalsTable totals;
    private final OpenCallTable open;
    private final JumpTolerantClock clock;
    private volatile String fault = "";

    /** Brings the database up to date with what the last process left, before anything is served. */
    JournalImporter(
            JournalFiles files,
            Database database,
            CallTable calls,
            UsageTotalsTable totals,
            DataDirectory folder,
            JumpTolerantClock clock)
            throws IOException {
        this.clock = clock;
        this.files = files;
        this.database = database;
        this.calls = calls;
        this.totals = totals;
        this.open = new OpenCallTable(database, folder.id());
        try {
            drainAll();
            List<JournalEntry> interrupted = open.all().stream()
                    .map(entry -> JournalEntry.last(entry.call()))
                    .toList();
            if (!interrupted.isEmpty()) {
                apply(interrupted);
                log.warn(
                        "{} calls were with a provider when Drover last stopped. They are recorded as estimates.",
                        interrupted.size());
            }
        } catch (DataAccessException | TransactionException e) {
            throw new ConfigException("The journal cannot be moved into the database (" + Database.reasonOf(e)
                    + "). Nothing is lost; start again once the database takes writes.");
        }
    }

    /** Why the journal is growing; empty if it is not. */
    public String fault() {
        return fault;
    }

    @Scheduled(fixedDelay = 200)
    synchronized void drain() {
        try {
            drainAll();
            if (!fault.isEmpty()) {
                log.info("The database takes calls again, and has caught up with the journal");
            }
            fault = "";
        } catch (IOException | RuntimeException e) {
            if (fault.isEmpty()) {
                log.error(
                        "Calls cannot be moved into the database, and wait in the journal until they can: {}",
                        Database.reasonOf(e));
            }
            fault = Database.reasonOf(e);
        }
    }

    /** No call lasts a day, so its replica has gone for good. */
    @Scheduled(fixedDelay = 1, initialDelay = 1, timeUnit = TimeUnit.MINUTES)
    synchronized void recordAbandoned() {
        try {
            List<JournalEntry> abandoned = open.ofOthersBefore(clock.earliest().minus(Duration.ofDays(1)));
            apply(abandoned.stream()
                    .map(entry -> JournalEntry.last(entry.call()))
                    .toList());
            open.forget(abandoned);
        } catch (DataAccessException | TransactionException e) {
            log.debug("Abandoned calls wait until the database answers", e);
        }
    }

    private void drainAll() throws IOException {
        for (JournalFiles.Sealed next = files.oldestSealed(); next != null; next = files.oldestSealed()) {
            Path file = next.file();
            JournalSegment segment = JournalSegment.of(read(file));
            apply(segment.latest());
            recordAsEstimates(segment.endsLost());
            if (segment.torn()) {
                log.warn("The last line of {} was cut short. No caller had been answered on the strength of it.", file);
            }
            if (segment.unreadable() > 0) {
                log.error(
                        "{} lines of {} cannot be read. The others are recorded, and the file is kept as .damaged",
                        segment.unreadable(),
                        file);
            }
            files.drained(next, segment.unreadable() > 0);
        }
    }

    /** No other line will come for these calls, so their open lines stand for them. */
    private void recordAsEstimates(Set<String> ids) {
        if (!ids.isEmpty()) {
            apply(open.all().stream()
                    .filter(entry -> ids.contains(entry.call().id()))
                    .map(entry -> JournalEntry.last(entry.call()))
                    .toList());
        }
    }

    /** A file that is gone must not hold up those after it. */
    private static byte[] read(Path file) throws IOException {
        try {
            return Files.readAllBytes(file);
        } catch (NoSuchFileException e) {
            log.error("{} was removed before it reached the database, so its calls are missing from the ledger", file);
            return new byte[0];
        }
    }

    private void apply(List<JournalEntry> lines) {
        if (lines.isEmpty()) {
            return;
        }
        database.inTransaction(() -> {
            totals.add(calls.insertNew(lines.stream()
                    .filter(JournalEntry::isFinal)
                    .map(JournalEntry::call)
                    .toList()));
            open.follow(lines);
        });
    }
}
