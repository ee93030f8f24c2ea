package io.drover.gateway.call;

import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * The event loop, the timers and the clean-up of one call. All of a call's state is used on this one loop, so it needs no
 * locks.
 */
public final class CallScope {
    private final EventLoop eventLoop;
    private final long startNanos = System.nanoTime();
    private final CleanupStack cleanup = new CleanupStack();

    CallScope(EventLoop eventLoop) {
        this.eventLoop = eventLoop;
    }

    public EventLoop eventLoop() {
        return eventLoop;
    }

    public long elapsedNanos() {
        return System.nanoTime() - startNanos;
    }

    /** Runs {@code task} on the call's event loop: at once if that is the current thread, and otherwise soon. */
    public void execute(Runnable task) {
        if (eventLoop.inEventLoop()) {
            task.run();
        } else {
            eventLoop.execute(task);
        }
    }

    /** Runs {@code task} on the call's event loop after a delay, unless the result is disposed of first. */
    public Disposable schedule(Duration delay, Runnable task) {
        Future<?> timer = eventLoop.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
        return () -> timer.cancel(false);
    }

    /** Starts {@code work} on the call's event loop, whichever thread asks for it. */
    public Mono<Void> start(Supplier<Mono<Void>> work) {
        Mono<Void> deferred = Mono.defer(work);
        return eventLoop.inEventLoop() ? deferred : deferred.subscribeOn(Schedulers.fromExecutor(eventLoop));
    }

    /** Brings the result of work on another thread back to the call's event loop. */
    public <T> Mono<T> resume(Mono<T> work) {
        return work.publishOn(Schedulers.fromExecutor(this::execute));
    }

    /**
     * Waits for a lease that may be granted on another thread. The lease reaches {@code owner} on the call's event loop
     * even if the caller has hung up meanwhile, so that it is always released.
     */
    public <T> Mono<Void> acquire(Mono<T> lease, Consumer<T> owner) {
        return Mono.create(done -> lease.subscribe(
                granted -> execute(() -> {
                    owner.accept(granted);
                    done.success();
                }),
                refusal -> execute(() -> done.error(refusal))));
    }

    /**
     * Registers a step that runs however the call ends, such as releasing a lease. Steps run in reverse order, so what was
     * acquired last is released first.
     */
    public void onClose(Runnable step) {
        cleanup.add(step);
    }

    void close() {
        cleanup.run();
    }
}
