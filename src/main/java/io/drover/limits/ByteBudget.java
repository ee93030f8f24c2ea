package io.drover.limits;

import java.util.concurrent.atomic.AtomicLong;

/** Counts the bytes that calls hold in memory, so that a crowd of large ones is refused before the heap is gone. */
public final class ByteBudget {
    private final AtomicLong held = new AtomicLong();

    public boolean tryHold(long bytes, long limit) {
        return held.getAndUpdate(now -> now + bytes <= limit ? now + bytes : now) + bytes <= limit;
    }

    public void release(long bytes) {
        held.addAndGet(-bytes);
    }

    public long held() {
        return held.get();
    }
}
