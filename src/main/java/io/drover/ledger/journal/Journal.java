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

/** Appends lines on a thread of its own. Those that come while one group is being written form the next. */
@Component
public final class Journal implements AutoCloseable {
    /** Is told, on the journal's thread, whether the system has the line. From then on it outlives this process. */
    public interface Receipt {
        void written(boolean ok);
    }

    private record Pending(JournalEntry line, Receipt receipt) {}

    private static final Logger log = LoggerFactory.getLogger(Journal.class);
    /** What a power cut can lose, and most of the time that a call takes to show in reports. */
    private static final long SEAL_EVERY_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    /** A segment is read whole when it is drained. */
    private static final long LARGEST_SEGMENT = 4L << 20;

    private static final int LARGEST_GROUP = 1000;
    private static final int MOST_QUEUED = 100_000;

    private final JournalFiles files;
    private final JournalImporter importer;
    private final LiveConfig config;
    private final Queue<Pending> queue = new ConcurrentLinkedQueue<>();
    private final AtomicInteger queued = new AtomicInteger();
    private final List<JournalEntry> owed = new ArrayList<>();
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private final Thread writer = new Thread(this::run, "journal");

    private boolean wasFull;
    private volatile boolean closing;
    private volatile String fault = "";

    Journal(JournalFiles files, JournalImporter importer, LiveConfig config) {
        this.files = files;
        this.importer = importer;
        this.config = config;
        writer.setDaemon(true);
        writer.start();
    }

    /**
     * A line that settles money is never turned away, and is tried again until it is written.
     *
     * @param loop the caller's own. It wakes the writer after its other work, so that a busy loop's lines go together.
     */
    public void append(JournalEntry entry, Executor loop, Receipt receipt) {
        if (!entry.settlesMoney() && (isFull() || queued.get() >= MOST_QUEUED)) {
            receipt.written(false);
            return;
        }
        queue.add(new Pending(entry, receipt));
        if (queued.getAndIncrement() == 0) {
            loop.execute(() -> LockSupport.unpark(writer));
        }
    }

    /** Why calls cannot be recorded; empty if they can. */
    public String fault() {
        return isFull() ? "it has reached max-journal-size, because the database takes nothing" : fault;
    }

    public long bytes() {
        return files.bytes();
    }

    /** Writes what is left, and moves it to the database if that answers. */
    @Override
    public void close() throws InterruptedException {
        closing = true;
        LockSupport.unpark(writer);
        writer.join();
        importer.drain();
    }

    private boolean isFull() {
        return files.bytes() >= config.current().settings().maxJournalSize().toBytes();
    }

    private void run() {
        long sealAt = System.nanoTime() + SEAL_EVERY_NANOS;
        while (!closing || !queue.isEmpty()) {
            if (queued.get() <= 0) {
                LockSupport.parkNanos(sealAt - System.nanoTime());
            }
            writeGroup();
            if (System.nanoTime() - sealAt >= 0 || files.newestBytes() >= LARGEST_SEGMENT) {
                payAndSeal();
                reportFullness();
                sealAt = System.nanoTime() + SEAL_EVERY_NANOS;
            }
        }
        payAndSeal();
        if (!owed.isEmpty()) {
            log.error(
                    "The ends of {} calls could not be written. The next start records them as estimates.",
                    owed.size());
        }
    }

    private void reportFullness() {
        boolean full = isFull();
        if (full && !wasFull) {
            log.error("The journal has reached max-journal-size, so calls get 503 until the database takes them");
        }
        wasFull = full;
    }

    private void writeGroup() {
        List<Pending> group = new ArrayList<>();
        while (group.size() < LARGEST_GROUP && !queue.isEmpty()) {
            group.add(queue.remove());
        }
        if (group.isEmpty()) {
            return;
        }
        List<JournalEntry> lines = group.stream().map(Pending::line).toList();
        boolean ok = write(lines);
        if (!ok) {
            lines.stream().filter(JournalEntry::settlesMoney).forEach(owed::add);
        }
        queued.addAndGet(-group.size());
        for (Pending pending : group) {
            try {
                pending.receipt().written(ok);
            } catch (RejectedExecutionException e) {
                log.debug("A call's event loop has stopped", e);
            }
        }
    }

    private void payAndSeal() {
        if (!owed.isEmpty() && write(owed)) {
            owed.clear();
        }
        seal();
    }

    private boolean write(List<JournalEntry> lines) {
        long before = files.newestBytes();
        try {
            buffer.reset();
            lines.forEach(entry -> entry.writeTo(buffer));
            files.append(buffer.toByteArray());
        } catch (IOException | RuntimeException e) {
            failed(e);
            // If a part of it could not be taken back, that must stay the last line of its file.
            if (files.newestBytes() > before) {
                seal();
            }
            return false;
        }
        if (!fault.isEmpty()) {
            fault = "";
            log.info("The journal can be written again");
        }
        return true;
    }

    private void seal() {
        try {
            files.seal();
        } catch (IOException e) {
            failed(e);
        }
    }

    private void failed(Exception cause) {
        if (fault.isEmpty()) {
            log.error(
                    "The journal under data-dir cannot be written, so calls get 503 until it can: {}",
                    cause.toString());
        }
        fault = "it cannot be written: " + cause;
    }
}
