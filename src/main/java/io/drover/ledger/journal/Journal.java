package io.drover.ledger.journal;

import io.drover.config.LiveConfig;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Appends entries to the journal's files, on a thread of its own. The entries that arrive while one batch is being
 * written form the next batch.
 */
@Component
public final class Journal implements AutoCloseable {
    /**
     * Receives the result of an append on the journal's thread: whether the entry was written to the file. If so, the entry survives the end
     * of this process. An entry that is refused at once is reported on the caller's thread.
     */
    public interface WriteListener {
        void onWrite(boolean written);
    }

    private record PendingWrite(JournalEntry entry, WriteListener listener) {}

    private static final Logger log = LoggerFactory.getLogger(Journal.class);
    /**
     * The active segment is synced and closed this often. The interval is what a power cut can lose, and most of the
     * delay before a call shows in reports.
     */
    private static final long ROLL_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    /** A segment's entries stay in memory until it is imported, and each garbage collection meanwhile copies them. */
    private static final long MAX_SEGMENT_BYTES = 2L << 20;

    private static final int MAX_BATCH_ENTRIES = 1000;
    private static final int MAX_QUEUED_ENTRIES = 100_000;

    private final JournalFiles files;
    private final JournalImporter importer;
    private final LiveConfig config;
    private final Queue<PendingWrite> queue = new ConcurrentLinkedQueue<>();
    private final AtomicInteger queued = new AtomicInteger();
    private final List<JournalEntry> entriesToRetry = new ArrayList<>();
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private final Thread writer = new Thread(this::runWriter, "journal");

    private boolean wasFull;
    private volatile boolean closing;
    private volatile String failureReason = "";

    Journal(JournalFiles files, JournalImporter importer, LiveConfig config) {
        this.files = files;
        this.importer = importer;
        this.config = config;
        writer.setDaemon(true);
        writer.start();
    }

    /**
     * Queues an entry for writing. An entry that may be billable is never refused, and is retried until it is written.
     *
     * @param loop the caller's event loop. It wakes the writer after its other work, so that a busy loop's entries are
     *     written together.
     */
    public void append(JournalEntry entry, Executor loop, WriteListener listener) {
        if (!entry.mayBeBillable() && (isFull() || queued.get() >= MAX_QUEUED_ENTRIES)) {
            listener.onWrite(false);
            return;
        }
        queue.add(new PendingWrite(entry, listener));
        if (queued.getAndIncrement() == 0) {
            // The second task follows those that the loop has queued meanwhile, which start calls and so append too.
            loop.execute(() -> loop.execute(() -> LockSupport.unpark(writer)));
        }
    }

    /** Returns why calls cannot be recorded, or an empty string if they can. */
    public String failureReason() {
        return isFull() ? "it has reached max-journal-size, because the database takes nothing" : failureReason;
    }

    /** Returns whether the database has the entries that were written a second or more before this {@code nanoTime}. */
    public boolean isImportedUpTo(long nanoTime) {
        JournalFiles.ClosedSegment oldest = files.oldestClosedSegment();
        return failureReason.isEmpty() && (oldest == null || oldest.closedAtNanos() - nanoTime > 0);
    }

    public long backlogBytes() {
        return files.backlogBytes();
    }

    /** Writes the queued entries, and imports them into the database if the database answers. */
    @Override
    public void close() throws InterruptedException {
        closing = true;
        LockSupport.unpark(writer);
        writer.join();
        importer.importPending();
    }

    private boolean isFull() {
        return files.backlogBytes()
                >= config.current().settings().maxJournalSize().toBytes();
    }

    private void runWriter() {
        long rollAt = System.nanoTime() + ROLL_INTERVAL_NANOS;
        while (!closing || !queue.isEmpty()) {
            if (queued.get() <= 0) {
                LockSupport.parkNanos(rollAt - System.nanoTime());
            }
            writeBatch();
            if (System.nanoTime() - rollAt >= 0 || files.activeBytes() >= MAX_SEGMENT_BYTES) {
                retryAndRoll();
                logIfNewlyFull();
                rollAt = System.nanoTime() + ROLL_INTERVAL_NANOS;
            }
        }
        retryAndRoll();
        if (!entriesToRetry.isEmpty()) {
            log.error(
                    "The ends of {} calls could not be written. The next start records them as estimates.",
                    entriesToRetry.size());
        }
    }

    private void logIfNewlyFull() {
        boolean full = isFull();
        if (full && !wasFull) {
            log.error("The journal has reached max-journal-size, so calls get 503 until the database takes them");
        }
        wasFull = full;
    }

    private void writeBatch() {
        List<PendingWrite> batch = new ArrayList<>();
        while (batch.size() < MAX_BATCH_ENTRIES && !queue.isEmpty()) {
            batch.add(queue.remove());
        }
        if (batch.isEmpty()) {
            return;
        }
        List<JournalEntry> entries = batch.stream().map(PendingWrite::entry).toList();
        boolean written = write(entries);
        if (!written) {
            entries.stream().filter(JournalEntry::mayBeBillable).forEach(entriesToRetry::add);
        }
        queued.addAndGet(-batch.size());
        for (PendingWrite pending : batch) {
            try {
                pending.listener().onWrite(written);
            } catch (RejectedExecutionException e) {
                log.debug("A call's event loop has stopped", e);
            }
        }
    }

    private void retryAndRoll() {
        if (!entriesToRetry.isEmpty() && write(entriesToRetry)) {
            entriesToRetry.clear();
        }
        rollSegment();
    }

    private boolean write(List<JournalEntry> entries) {
        long bytesBefore = files.activeBytes();
        try {
            buffer.reset();
            entries.forEach(entry -> entry.writeTo(buffer));
            files.append(entries, buffer.toByteArray());
        } catch (IOException | RuntimeException e) {
            recordFailure(e);
            // If a partial write could not be truncated away, it must stay the last entry of its segment.
            if (files.activeBytes() > bytesBefore) {
                rollSegment();
            }
            return false;
        }
        if (!failureReason.isEmpty()) {
            failureReason = "";
            log.info("The journal can be written again");
        }
        return true;
    }

    private void rollSegment() {
        try {
            files.closeActiveSegment();
        } catch (IOException e) {
            recordFailure(e);
        }
    }

    private void recordFailure(Exception cause) {
        if (failureReason.isEmpty()) {
            log.error(
                    "The journal under data-dir cannot be written, so calls get 503 until it can: {}",
                    cause.toString());
        }
        failureReason = "it cannot be written: " + cause;
    }
}
