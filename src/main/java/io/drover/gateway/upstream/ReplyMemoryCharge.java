package io.drover.gateway.upstream;

import io.drover.gateway.body.HeapBudgets;
import io.drover.gateway.call.Call;
import io.drover.limits.MemoryBudget;
import java.util.function.Consumer;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;

/**
 * Charges the memory that one attempt's reply takes to the call's key. A reply has already been paid for, so it waits
 * for memory and fails only if none becomes available. All methods run on the call's event loop.
 */
final class ReplyMemoryCharge {
    /**
     * The charge changes in steps of this size, so that a typical reply, and most events of a long stream, take no
     * lock.
     */
    private static final long STEP_BYTES = 4 * 1024;

    private final HeapBudgets heapBudgets;
    private final Call call;
    private final MemoryBudget.Hold hold;
    private final Runnable onResume;
    private final Consumer<Throwable> onRefusal;
    private final Disposable.Swap memoryWait = Disposables.swap();
    private boolean releaseRegistered;
    private boolean waiting;
    private long chargedBytes;

    ReplyMemoryCharge(HeapBudgets heapBudgets, Call call, Runnable onResume, Consumer<Throwable> onRefusal) {
        this.heapBudgets = heapBudgets;
        this.call = call;
        this.hold = heapBudgets.replies().open(call.caller().keyId());
        this.onResume = onResume;
        this.onRefusal = onRefusal;
    }

    /** Returns whether the reply is waiting for memory, during which the provider must not be read. */
    boolean isWaiting() {
        return waiting;
    }

    /**
     * Sets the charge to the reply's current size, and starts to wait if the memory is not available.
     *
     * @param expected how many more bytes the reply is likely to need, or {@link MemoryBudget#UNKNOWN_SIZE}
     */
    void resize(long bytes, long expected) {
        long size = chargeableBytes(bytes);
        if (size == chargedBytes || waiting) {
            return;
        }
        long expectedGrowth = size < chargedBytes ? 0 : Math.min(expected, perKeyBytes() - size);
        recordCharge(size);
        if (hold.tryResize(size, expectedGrowth)) {
            return;
        }
        waiting = true;
        hold.onEviction(() -> call.scope()
                .execute(() -> onRefusal.accept(heapBudgets.replies().refusal())));
        await(hold.resize(size, expectedGrowth, call.scope().eventLoop()), () -> {
            waiting = false;
            hold.onEviction(null);
            onResume.run();
        });
    }

    /** Sets the final charge of a fully received reply, and runs {@code step} once that memory is reserved. */
    void finish(long bytes, Runnable step) {
        long size = chargeableBytes(bytes);
        if (releaseRegistered) {
            hold.markFinished();
        }
        if (size == chargedBytes && !waiting) {
            step.run();
            return;
        }
        memoryWait.update(null);
        waiting = false;
        recordCharge(size);
        await(hold.resize(size, 0, call.scope().eventLoop()), step);
    }

    /** Runs {@code step} once {@code cost} bytes are reserved for its temporary copy or tree. */
    void withParseMemory(long cost, Runnable step) {
        if (cost == 0) {
            step.run();
            return;
        }
        MemoryBudget.Hold parseMemory = heapBudgets.parsing().open(call.caller().keyId());
        call.scope().onClose(parseMemory::close);
        await(parseMemory.resize(cost, 0, call.scope().eventLoop()), () -> {
            try (parseMemory) {
                step.run();
            }
        });
    }

    /** Releases the memory. A failed attempt does this immediately, because the next attempt may need it. */
    void release() {
        memoryWait.dispose();
        hold.close();
    }

    /**
     * The subscription is stored first, because a wait that ends immediately may start another, which must not be
     * overwritten.
     */
    private void await(Mono<Void> granted, Runnable then) {
        Disposable.Swap subscription = Disposables.swap();
        memoryWait.replace(subscription);
        subscription.update(granted.subscribe(null, onRefusal, then));
    }

    private void recordCharge(long size) {
        chargedBytes = size;
        if (!releaseRegistered) {
            releaseRegistered = true;
            call.scope().onClose(this::release);
        }
    }

    /** Caps the charge at the key's share, so that a larger reply can still proceed if the key holds nothing else. */
    private long chargeableBytes(long bytes) {
        return bytes < STEP_BYTES ? 0 : Math.min(bytes, perKeyBytes()) / STEP_BYTES * STEP_BYTES;
    }

    private long perKeyBytes() {
        return heapBudgets.replies().bounds().perKeyBytes();
    }
}
