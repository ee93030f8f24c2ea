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
 * Starts a batch's entries and sends their results in order, each as soon as those before it have gone. It starts no
 * more while many results wait, behind a slow entry or for a caller who is not reading. All of it runs on one event loop.
 */
final class BatchScheduler {

    /** Completes once the result has left memory. */
    interface Sender {
        Mono<Void> send(int index, InternalCallResult result);
    }

    private static final long MOST_UNSENT_BYTES = 4 * 1024 * 1024;

    private final int count;
    private final int atOnce;
    private final IntFunction<Mono<InternalCallResult>> entry;
    private final Sender sender;
    private final MemoryBudget.Hold hold;
    private final Executor loop;
    private final MonoSink<Void> done;
    private final Disposable.Composite work = Disposables.composite();
    private final Map<Integer, InternalCallResult> unsent = new HashMap<>();
    private long unsentBytes;
    private int started;
    private int running;
    private int sent;

    private BatchScheduler(
            int count,
            int atOnce,
            IntFunction<Mono<InternalCallResult>> entry,
            Sender sender,
            MemoryBudget.Hold hold,
            Executor loop,
            MonoSink<Void> done) {
        this.count = count;
        this.atOnce = atOnce;
        this.entry = entry;
        this.sender = sender;
        this.hold = hold;
        this.loop = loop;
        this.done = done;
    }

    /** @param hold is charged for the results that have not been sent, and is closed at the end */
    static Mono<Void> run(
            int count,
            int atOnce,
            IntFunction<Mono<InternalCallResult>> entry,
            Sender sender,
            MemoryBudget.Hold hold,
            Executor loop) {
        return Mono.create(done -> {
            BatchScheduler run = new BatchScheduler(count, atOnce, entry, sender, hold, loop, done);
            done.onDispose(() -> {
                run.work.dispose();
                hold.close();
            });
            run.startMore();
        });
    }

    private void startMore() {
        while (started < count && running < atOnce && unsentBytes < MOST_UNSENT_BYTES && !work.isDisposed()) {
            int index = started++;
            running++;
            // Each step begins on a fresh stack, since 200 entries that fail at once would otherwise nest.
            watch(entry.apply(index).doOnNext(result -> loop.execute(() -> finished(index, result))));
        }
    }

    private void finished(int index, InternalCallResult result) {
        running--;
        unsent.put(index, result);
        charge(result.body().length);
        if (index == sent) {
            sendNext();
        }
        startMore();
    }

    private void sendNext() {
        InternalCallResult result = unsent.remove(sent);
        if (result != null && !work.isDisposed()) {
            int size = result.body().length;
            watch(sender.send(sent, result).doOnSuccess(written -> loop.execute(() -> afterSending(size))));
        }
    }

    private void afterSending(int size) {
        charge(-size);
        if (++sent == count) {
            done.success();
        } else {
            sendNext();
            startMore();
        }
    }

    /** A result has been paid for, so it is never refused. */
    private void charge(long bytes) {
        unsentBytes += bytes;
        hold.forceResize(unsentBytes);
    }

    /** A step is forgotten when it ends, or it would keep its result in memory until the end of the batch. */
    private void watch(Mono<?> step) {
        Disposable.Swap subscription = Disposables.swap();
        if (work.add(subscription)) {
            subscription.update(
                    step.doFinally(signal -> work.remove(subscription)).subscribe(null, done::error));
        }
    }
}
