package io.drover.gateway.batch;

import io.drover.gateway.reply.InternalCallResult;
import io.drover.limits.MemoryBudget;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/**
 * Starts a batch's entries and sends their results in order, each as soon as the earlier ones have been sent. No
 * further entry starts while too many bytes of results are waiting for a slow entry or a slow caller. All of this runs
 * on one event loop.
 */
final class BatchScheduler {

    /** Sends one result to the caller. The returned {@code Mono} completes once the result is no longer in memory. */
    interface Sender {
        Mono<Void> send(int index, InternalCallResult result);
    }

    private static final long MAX_UNSENT_BYTES = 4 * 1024 * 1024;

    private final int entryCount;
    private final int concurrency;
    private final IntFunction<Mono<InternalCallResult>> runEntry;
    private final Sender sender;
    private final MemoryBudget.Hold unsentMemory;
    private final Executor eventLoop;
    private final MonoSink<Void> done;
    private final Disposable.Composite subscriptions = Disposables.composite();
    private final Map<Integer, InternalCallResult> unsentResults = new HashMap<>();
    private long unsentBytes;
    private int startedCount;
    private int runningCount;
    private int sentCount;

    private BatchScheduler(
            int entryCount,
            int concurrency,
            IntFunction<Mono<InternalCallResult>> runEntry,
            Sender sender,
            MemoryBudget.Hold unsentMemory,
            Executor eventLoop,
            MonoSink<Void> done) {
        this.entryCount = entryCount;
        this.concurrency = concurrency;
        this.runEntry = runEntry;
        this.sender = sender;
        this.unsentMemory = unsentMemory;
        this.eventLoop = eventLoop;
        this.done = done;
    }

    /** @param unsentMemory is charged for the results that have not been sent, and is closed when the batch ends */
    static Mono<Void> run(
            int entryCount,
            int concurrency,
            IntFunction<Mono<InternalCallResult>> runEntry,
            Sender sender,
            MemoryBudget.Hold unsentMemory,
            Executor eventLoop) {
        return Mono.create(done -> {
            BatchScheduler scheduler =
                    new BatchScheduler(entryCount, concurrency, runEntry, sender, unsentMemory, eventLoop, done);
            done.onDispose(() -> {
                scheduler.subscriptions.dispose();
                unsentMemory.close();
            });
            scheduler.startMore();
        });
    }

    private void startMore() {
        while (startedCount < entryCount
                && runningCount < concurrency
                && unsentBytes < MAX_UNSENT_BYTES
                && !subscriptions.isDisposed()) {
            int index = startedCount++;
            runningCount++;
            // Each step begins on a fresh stack, because 200 entries that fail immediately would otherwise recurse.
            subscribeTo(
                    runEntry.apply(index).doOnNext(result -> eventLoop.execute(() -> onEntryFinished(index, result))));
        }
    }

    private void onEntryFinished(int index, InternalCallResult result) {
        runningCount--;
        unsentResults.put(index, result);
        addUnsentBytes(result.body().length);
        if (index == sentCount) {
            sendNext();
        }
        startMore();
    }

    private void sendNext() {
        InternalCallResult result = unsentResults.remove(sentCount);
        if (result != null && !subscriptions.isDisposed()) {
            int size = result.body().length;
            subscribeTo(
                    sender.send(sentCount, result).doOnSuccess(written -> eventLoop.execute(() -> onResultSent(size))));
        }
    }

    private void onResultSent(int size) {
        addUnsentBytes(-size);
        if (++sentCount == entryCount) {
            done.success();
        } else {
            sendNext();
            startMore();
        }
    }

    /** Adjusts the memory charge. A result has already been paid for, so the charge is forced and cannot be refused. */
    private void addUnsentBytes(long bytes) {
        unsentBytes += bytes;
        unsentMemory.forceResize(unsentBytes);
    }

    /** Drops the subscription when the step ends, because it would otherwise keep its result until the batch ends. */
    private void subscribeTo(Mono<?> step) {
        Disposable.Swap subscription = Disposables.swap();
        if (subscriptions.add(subscription)) {
            subscription.update(
                    step.doFinally(signal -> subscriptions.remove(subscription)).subscribe(null, done::error));
        }
    }
}
