package io.drover.testing;

import static org.awaitility.Awaitility.await;

import io.netty.buffer.ByteBufAllocator;
import io.netty.util.ResourceLeakDetector;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/**
 * A Netty leak detector that records leaks for the tests instead of logging them. A system property in the pom selects
 * it.
 */
public final class LeakRecorder<T> extends ResourceLeakDetector<T> {
    private static final Queue<String> LEAKS = new ConcurrentLinkedQueue<>();

    public LeakRecorder(Class<?> type, int samplingInterval) {
        super(type, samplingInterval);
    }

    /** Netty also looks for this older constructor, and logs an error if it is missing. */
    public LeakRecorder(Class<?> type, int samplingInterval, long unusedMaxActive) {
        super(type, samplingInterval);
    }

    /**
     * Returns the leaks so far. Netty notices a leak only after the buffer has been collected and another is allocated.
     */
    static List<String> collect() {
        ReferenceQueue<Object> collected = new ReferenceQueue<>();
        PhantomReference<Object> marker = new PhantomReference<>(new Object(), collected);
        System.gc();
        await().until(() -> marker.equals(collected.poll()));
        ByteBufAllocator.DEFAULT.directBuffer(1).release();
        return Stream.generate(LEAKS::poll).takeWhile(Objects::nonNull).toList();
    }

    @Override
    protected boolean needReport() {
        return true;
    }

    @Override
    protected void reportTracedLeak(String type, String records) {
        LEAKS.add(type + records);
    }

    @Override
    protected void reportUntracedLeak(String type) {
        LEAKS.add(type);
    }
}
