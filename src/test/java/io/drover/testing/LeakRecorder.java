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

/** Netty's leak detector, reporting to the tests and not to a log. The pom names it in a system property. */
public final class LeakRecorder<T> extends ResourceLeakDetector<T> {
    private static final Queue<String> LEAKS = new ConcurrentLinkedQueue<>();

    public LeakRecorder(Class<?> type, int samplingInterval) {
        super(type, samplingInterval);
    }

    /** Netty looks for this older form too, and logs an error without it. */
    public LeakRecorder(Class<?> type, int samplingInterval, long unusedMaxActive) {
        super(type, samplingInterval);
    }

    /** A leak shows once its buffer has been collected and another is allocated. */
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
