package io.drover.capture;

import io.drover.common.Dialect;
import io.drover.config.Settings;
import io.drover.limits.MemoryBudget;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.stereotype.Component;

/**
 * Holds content from the start of its call until it is written. It has a memory budget of its own and never waits, so
 * when it is full, content is lost and no call is delayed or refused.
 */
@Component
public final class CaptureQueue {
    record Entry(String callId, String keyId, ContentDraft draft) {}

    private static final int MAX_ENTRIES = 10_000;
    private static final int MAX_BATCH_ENTRIES = 64;
    private static final long MAX_BATCH_BYTES = 2 * 1024 * 1024;

    private final MemoryBudget memory;
    private final CaptureMetrics metrics;
    private final Queue<Entry> entries = new ConcurrentLinkedQueue<>();
    private final AtomicInteger size = new AtomicInteger();
    private final ConcurrentHashMap<String, Integer> sizeByKey = new ConcurrentHashMap<>();
    private volatile Runnable onAdded = () -> {};

    CaptureQueue(CaptureMetrics metrics, MeterRegistry meters) {
        long totalBytes = Runtime.getRuntime().maxMemory() / 12;
        MemoryBudget.Bounds bounds = new MemoryBudget.Bounds(totalBytes, totalBytes / 2, 0, 0, Duration.ZERO);
        this.memory = new MemoryBudget(CaptureState.BUSY.explanation(), () -> bounds);
        this.metrics = metrics;
        Gauge.builder("drover.capture.bytes.in.flight", memory::heldBytes)
                .description("Captured content held in memory until it is written")
                .register(meters);
    }

    /** Begins the content of a call. The draft must be given to {@link #add} however the call ends. */
    public ContentDraft open(String keyId, Dialect dialect, Settings.CaptureEntry settings) {
        long maxBytes =
                Math.min(settings.maxCallSize().toBytes(), settings.maxSize().toBytes() / 2);
        return new ContentDraft(dialect, memory.open(keyId), maxBytes);
    }

    /** A key may have no more entries than there are free places, so it gets at most half of what other keys leave. */
    public void add(String callId, String keyId, ContentDraft draft) {
        draft.seal();
        if (sizeByKey.getOrDefault(keyId, 0) >= MAX_ENTRIES - size.get()) {
            draft.release();
            metrics.count(CaptureState.BUSY, 1);
            return;
        }
        count(keyId, 1);
        entries.add(new Entry(callId, keyId, draft));
        onAdded.run();
    }

    /** The listener runs on the call's event loop, once its entry can be taken. */
    void onAdded(Runnable listener) {
        onAdded = listener;
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Takes as many entries as one short transaction can write. */
    List<Entry> takeBatch() {
        List<Entry> batch = new ArrayList<>();
        long bytes = 0;
        while (batch.size() < MAX_BATCH_ENTRIES && bytes < MAX_BATCH_BYTES) {
            Entry entry = entries.poll();
            if (entry == null) {
                break;
            }
            count(entry.keyId(), -1);
            batch.add(entry);
            bytes += entry.draft().bytes();
        }
        return batch;
    }

    private void count(String keyId, int change) {
        size.addAndGet(change);
        sizeByKey.merge(keyId, change, (before, added) -> before + added == 0 ? null : before + added);
    }
}
