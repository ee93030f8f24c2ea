package io.drover.gateway.upstream;

import io.drover.gateway.body.HeapBudgets;
import io.drover.gateway.call.Call;
import io.drover.limits.MemoryBudget;
import java.util.function.Consumer;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;

/**
 * Charges the memory that one attempt's reply takes to the call's key. A reply has been paid for, so it waits for room,
 * and fails only if none comes. All of it runs on the call's event loop.
 */
final class ReplyMemoryCharge {
    /** The charge moves in steps of this size, so that a usual reply, and most events of a long stream, take no lock. */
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

    /** Whether the provider must not be read for now. */
    boolean isWaiting() {
        return waiting;
    }

    /**
     * The reply takes so many bytes now.
     *
     * @param expected how many more it is likely to need before it ends, or {@link MemoryBudget#UNKNOWN_SIZE}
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

    /** Runs {@code step} once the reply, which needs nothing more from its provider, has so many bytes. */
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

    /** Runs {@code step} once there is room for a copy or a tree that it makes and drops. */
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

    /** An attempt that failed has dropped its bytes, and the next may need the room. */
    void release() {
        memoryWait.dispose();
        hold.close();
    }

    /** A wait that ends at once may begin the next one, which must not be lost. */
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

    /** An estimate that is larger than the key's share can still go alone. */
    private long chargeableBytes(long bytes) {
        return bytes < STEP_BYTES ? 0 : Math.min(bytes, perKeyBytes()) / STEP_BYTES * STEP_BYTES;
    }

    private long perKeyBytes() {
        return heapBudgets.replies().bounds().perKeyBytes();
    }
}
