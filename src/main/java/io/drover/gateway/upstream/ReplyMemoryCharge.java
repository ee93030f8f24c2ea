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
    private static final long STEP = 4 * 1024;

    private final HeapBudgets budgets;
    private final Call call;
    private final MemoryBudget.Hold hold;
    private final Runnable onResume;
    private final Consumer<Throwable> onRefusal;
    private final Disposable.Swap wait = Disposables.swap();
    private boolean used;
    private boolean waiting;
    private long charged;

    ReplyMemoryCharge(HeapBudgets budgets, Call call, Runnable onResume, Consumer<Throwable> onRefusal) {
        this.budgets = budgets;
        this.call = call;
        this.hold = budgets.replies().open(call.caller().keyId());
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
    void need(long bytes, long expected) {
        long size = sizeOf(bytes);
        if (size == charged || waiting) {
            return;
        }
        long more = size < charged ? 0 : Math.min(expected, share() - size);
        use(size);
        if (hold.tryResize(size, more)) {
            return;
        }
        waiting = true;
        hold.onEviction(() ->
                call.scope().execute(() -> onRefusal.accept(budgets.replies().refusal())));
        await(hold.resize(size, more, call.scope().eventLoop()), () -> {
            waiting = false;
            hold.onEviction(null);
            onResume.run();
        });
    }

    /** Runs {@code step} once the reply, which needs nothing more from its provider, has so many bytes. */
    void finish(long bytes, Runnable step) {
        long size = sizeOf(bytes);
        if (used) {
            hold.markFinished();
        }
        if (size == charged && !waiting) {
            step.run();
            return;
        }
        wait.update(null);
        waiting = false;
        use(size);
        await(hold.resize(size, 0, call.scope().eventLoop()), step);
    }

    /** Runs {@code step} once there is room for a copy or a tree that it makes and drops. */
    void unpack(long cost, Runnable step) {
        if (cost == 0) {
            step.run();
            return;
        }
        MemoryBudget.Hold tree = budgets.trees().open(call.caller().keyId());
        call.scope().onClose(tree::close);
        await(tree.resize(cost, 0, call.scope().eventLoop()), () -> {
            try (tree) {
                step.run();
            }
        });
    }

    /** An attempt that failed has dropped its bytes, and the next may need the room. */
    void release() {
        wait.dispose();
        hold.close();
    }

    /** A wait that ends at once may begin the next one, which must not be lost. */
    private void await(Mono<Void> room, Runnable then) {
        Disposable.Swap subscription = Disposables.swap();
        wait.replace(subscription);
        subscription.update(room.subscribe(null, onRefusal, then));
    }

    private void use(long size) {
        charged = size;
        if (!used) {
            used = true;
            call.scope().onClose(this::release);
        }
    }

    /** An estimate that is larger than the key's share can still go alone. */
    private long sizeOf(long bytes) {
        return bytes < STEP ? 0 : Math.min(bytes, share()) / STEP * STEP;
    }

    private long share() {
        return budgets.replies().bounds().perKeyBytes();
    }
}
