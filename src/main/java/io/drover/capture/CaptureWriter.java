package io.drover.capture;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.drover.capture.CaptureRepository.NewCall;
import io.drover.store.DataDirectory;
import io.drover.store.Database;
import jakarta.annotation.PreDestroy;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/**
 * Writes queued content and removes old content. It has one thread of its own, and so takes at most one of the
 * database's connections. Content that cannot be written is dropped and counted, never tried again.
 */
@Component
final class CaptureWriter {
    private static final Logger log = LoggerFactory.getLogger(CaptureWriter.class);

    /** Calls that end within this time of each other share a transaction. */
    private static final long WRITE_DELAY_MILLIS = 200;

    private static final long PRUNE_INTERVAL_MILLIS = 5000;
    private static final long SHUTDOWN_SECONDS = 5;

    /** The last of the disk is left to the journal and the ledger. */
    private static final long MIN_FREE_DISK_BYTES = 256 * 1024 * 1024;

    private final CaptureQueue queue;
    private final CaptureRepository repository;
    private final CapturePruner pruner;
    private final CaptureMetrics metrics;
    private final Database database;
    private final DataDirectory dataDirectory;

    /** A call may still end after shutdown, and must not fail for that. */
    private final ScheduledExecutorService thread = new ScheduledThreadPoolExecutor(
            1, new CustomizableThreadFactory("capture-"), new ThreadPoolExecutor.DiscardPolicy());

    private final AtomicBoolean writeScheduled = new AtomicBoolean();
    private boolean failing;

    @SuppressWarnings("FutureReturnValueIgnored")
    CaptureWriter(
            CaptureQueue queue,
            CaptureRepository repository,
            CapturePruner pruner,
            CaptureMetrics metrics,
            Database database,
            DataDirectory dataDirectory) {
        this.queue = queue;
        this.repository = repository;
        this.pruner = pruner;
        this.metrics = metrics;
        this.database = database;
        this.dataDirectory = dataDirectory;
        queue.onAdded(this::scheduleWrite);
        thread.scheduleWithFixedDelay(this::prune, PRUNE_INTERVAL_MILLIS, PRUNE_INTERVAL_MILLIS, MILLISECONDS);
    }

    /** Writes what is still queued, for a few seconds at most. */
    @PreDestroy
    void close() throws InterruptedException {
        thread.execute(this::writeQueued);
        thread.shutdown();
        if (!thread.awaitTermination(SHUTDOWN_SECONDS, SECONDS)) {
            thread.shutdownNow();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void scheduleWrite() {
        if (writeScheduled.compareAndSet(false, true)) {
            thread.schedule(this::writeQueued, WRITE_DELAY_MILLIS, MILLISECONDS);
        }
    }

    private void writeQueued() {
        writeScheduled.set(false);
        repeat(this::writeBatch);
        if (!queue.isEmpty()) {
            scheduleWrite();
        }
    }

    private void prune() {
        repeat(() -> pruner.deleteExpired() || pruner.evictExcess());
    }

    /**
     * Repeats a step while it finds work, but not for so long that writing and pruning starve each other. SQLite has one
     * writer at a time and no queue for the others, so there each step is followed by a pause of the same length.
     */
    private void repeat(BooleanSupplier step) {
        long start = System.nanoTime();
        long deadline = start + MILLISECONDS.toNanos(PRUNE_INTERVAL_MILLIS);
        try {
            while (start - deadline < 0 && !Thread.currentThread().isInterrupted() && step.getAsBoolean()) {
                failing = false;
                if (!database.isShared()) {
                    LockSupport.parkNanos(System.nanoTime() - start);
                }
                start = System.nanoTime();
            }
        } catch (RuntimeException e) {
            if (!failing) {
                log.warn("Captured content could not be written or removed: {}", Database.describeError(e));
            }
            failing = true;
        }
    }

    private boolean writeBatch() {
        List<CaptureQueue.Entry> batch = queue.takeBatch();
        if (batch.isEmpty()) {
            return false;
        }
        write(batch);
        repeat(pruner::evictExcess);
        return true;
    }

    private void write(List<CaptureQueue.Entry> batch) {
        try {
            List<NewCall> calls = batch.stream().map(this::prepare).toList();
            repository.insert(calls).forEach(call -> metrics.count(call.state(), 1));
        } catch (RuntimeException e) {
            metrics.count(CaptureState.FAILED, batch.size());
            throw e;
        } finally {
            batch.forEach(entry -> entry.draft().release());
        }
    }

    private NewCall prepare(CaptureQueue.Entry entry) {
        CaptureState state = isDiskLow() ? CaptureState.LOW_DISK : entry.draft().state();
        try {
            Piece root = state == CaptureState.KEPT
                    ? ContentSplitter.split(entry.draft().complete())
                    : null;
            return new NewCall(entry.callId(), entry.keyId(), state, root);
        } catch (RuntimeException e) {
            // A parser's message may quote the content.
            log.warn(
                    "The content of {} could not be read: {}",
                    entry.callId(),
                    e.getClass().getName());
            return new NewCall(entry.callId(), entry.keyId(), CaptureState.FAILED, null);
        }
    }

    private boolean isDiskLow() {
        return !database.isShared() && dataDirectory.freeBytes() < MIN_FREE_DISK_BYTES;
    }
}
