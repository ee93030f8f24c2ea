package io.drover.ledger.journal;

import io.drover.config.ConfigException;
import io.drover.ledger.CallRecord;
import io.drover.ledger.CallRepository;
import io.drover.ledger.GuardrailTotalsRepository;
import io.drover.ledger.JumpTolerantClock;
import io.drover.ledger.UsageTotalsRepository;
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

/**
 * Imports the journal's closed segments into the database. A segment is deleted only after its import is committed, and
 * importing it twice does no harm.
 */
@Component
public final class JournalImporter {
    private static final Logger log = LoggerFactory.getLogger(JournalImporter.class);

    private final JournalFiles files;
    private final Database database;
    private final CallRepository callRepository;
    private final UsageTotalsRepository totalsRepository;
    private final GuardrailTotalsRepository guardrailTotals;
    private final CallImportListener listener;
    private final OpenCallRepository openCallRepository;
    private final JumpTolerantClock clock;
    private volatile String failureReason = "";

    /** Imports what the previous process left behind, before any call is served. */
    JournalImporter(
            JournalFiles files,
            Database database,
            CallRepository callRepository,
            UsageTotalsRepository totalsRepository,
            GuardrailTotalsRepository guardrailTotals,
            CallImportListener listener,
            DataDirectory dataDirectory,
            JumpTolerantClock clock)
            throws IOException {
        this.clock = clock;
        this.files = files;
        this.listener = listener;
        this.database = database;
        this.callRepository = callRepository;
        this.totalsRepository = totalsRepository;
        this.guardrailTotals = guardrailTotals;
        this.openCallRepository = new OpenCallRepository(database, dataDirectory.replicaId());
        try {
            importClosedSegments();
            List<JournalEntry> interrupted = openCallRepository.findOwn().stream()
                    .map(entry -> JournalEntry.finalEntry(entry.call()))
                    .toList();
            if (!interrupted.isEmpty()) {
                importEntries(interrupted);
                log.warn(
                        "{} calls were with a provider when Drover last stopped. They are recorded as estimates.",
                        interrupted.size());
            }
        } catch (DataAccessException | TransactionException e) {
            throw new ConfigException("The journal cannot be moved into the database (" + Database.describeError(e)
                    + "). Nothing is lost; start again once the database takes writes.");
        }
    }

    /** Returns why imports are failing, or an empty string if they are not. */
    public String failureReason() {
        return failureReason;
    }

    @Scheduled(fixedDelay = 100)
    synchronized void importPending() {
        try {
            importClosedSegments();
            if (!failureReason.isEmpty()) {
                log.info("The database takes calls again, and has caught up with the journal");
            }
            failureReason = "";
        } catch (IOException | RuntimeException e) {
            if (failureReason.isEmpty()) {
                log.error(
                        "Calls cannot be moved into the database, and wait in the journal until they can: {}",
                        Database.describeError(e));
            }
            failureReason = Database.describeError(e);
        }
    }

    /**
     * Records, as estimates, the calls that other replicas have left open for a day. No call lasts that long, so those
     * replicas are gone.
     */
    @Scheduled(fixedDelay = 1, initialDelay = 1, timeUnit = TimeUnit.MINUTES)
    synchronized void recordAbandonedCalls() {
        try {
            List<JournalEntry> abandoned = openCallRepository.findOfOtherReplicasBefore(
                    clock.earliest().minus(Duration.ofDays(1)));
            importEntries(abandoned.stream()
                    .map(entry -> JournalEntry.finalEntry(entry.call()))
                    .toList());
            openCallRepository.delete(abandoned);
        } catch (DataAccessException | TransactionException e) {
            log.debug("Abandoned calls wait until the database answers", e);
        }
    }

    /** Adds calls to the ledger that the database has held in place of the journal. Doing so twice does no harm. */
    public void importCalls(List<CallRecord> calls) {
        importEntries(calls.stream().map(JournalEntry::finalEntry).toList());
    }

    private void importClosedSegments() throws IOException {
        for (JournalFiles.ClosedSegment next = files.oldestClosedSegment();
                next != null;
                next = files.oldestClosedSegment()) {
            Path file = next.file();
            JournalSegment segment = next.written().segmentIn(read(file));
            importEntries(segment.latestEntries());
            recordAsEstimates(segment.lostFinalCallIds());
            if (segment.truncated()) {
                log.warn("The last line of {} was cut short. No caller had been answered on the strength of it.", file);
            }
            if (segment.unreadableEntries() > 0) {
                log.error(
                        "{} lines of {} cannot be read. The others are recorded, and the file is kept as .damaged",
                        segment.unreadableEntries(),
                        file);
            }
            files.removeImported(next, segment.unreadableEntries() > 0);
        }
    }

    /** Records these calls from their open entries, because their final entries were lost and no other will come. */
    private void recordAsEstimates(Set<String> ids) {
        if (!ids.isEmpty()) {
            importEntries(openCallRepository.findOwn().stream()
                    .filter(entry -> ids.contains(entry.call().id()))
                    .map(entry -> JournalEntry.finalEntry(entry.call()))
                    .toList());
        }
    }

    /** Reads a segment. A missing file counts as empty, so that it does not hold up the later segments. */
    private static byte[] read(Path file) throws IOException {
        try {
            return Files.readAllBytes(file);
        } catch (NoSuchFileException e) {
            log.error("{} was removed before it reached the database, so its calls are missing from the ledger", file);
            return new byte[0];
        }
    }

    private void importEntries(List<JournalEntry> entries) {
        if (entries.isEmpty()) {
            return;
        }
        database.inTransaction(() -> {
            List<CallRecord> added = callRepository.insertNew(entries.stream()
                    .filter(JournalEntry::isFinal)
                    .map(JournalEntry::call)
                    .toList());
            totalsRepository.add(added);
            guardrailTotals.add(added);
            listener.onImport(added);
            openCallRepository.update(entries);
        });
    }
}
