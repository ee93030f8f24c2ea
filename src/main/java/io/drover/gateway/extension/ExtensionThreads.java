package io.drover.gateway.extension;

import io.drover.common.DaemonThreads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/** A bounded pool of threads for code that Drover cannot vouch for. A thread that is idle for a minute ends. */
final class ExtensionThreads {

    /** Carries whatever the code threw, because Reactor does not pass on errors such as {@link NoClassDefFoundError}. */
    static final class ThrownException extends RuntimeException {

        private static final long serialVersionUID = 1L;

        ThrownException(Throwable thrown) {
            super(null, thrown, false, false);
        }
    }

    private static final int MAX_WAITING_TASKS = 10_000;

    private final ThreadPoolExecutor executor;

    ExtensionThreads(String name, int threads, ClassLoader classLoader) {
        ThreadFactory factory = DaemonThreads.factory(name + "-");
        executor = new ThreadPoolExecutor(
                threads, threads, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(MAX_WAITING_TASKS), task -> {
                    Thread thread = factory.newThread(task);
                    thread.setContextClassLoader(classLoader);
                    return thread;
                });
        executor.allowCoreThreadTimeOut(true);
    }

    /**
     * Runs the work, and interrupts it when it is late or no longer wanted. The result fails with a {@link ThrownException}, a
     * {@link TimeoutException} or a {@link RejectedExecutionException}.
     */
    <T> Mono<T> run(Supplier<? extends CompletionStage<T>> work, Duration timeout) {
        return Mono.defer(() -> {
                    // A future ignores a failure that comes too late, which Reactor would log with its message.
                    CompletableFuture<T> result = new CompletableFuture<>();
                    FutureTask<Void> task = new FutureTask<>(() -> complete(result, work), null);
                    executor.execute(task);
                    return Mono.fromFuture(result).doOnCancel(() -> {
                        if (result.cancel(false)) {
                            task.cancel(true);
                            executor.remove(task);
                        }
                    });
                })
                .timeout(timeout);
    }

    /** Lets the waiting tasks run for at most this long, and then interrupts what is left. */
    void close(Duration patience) throws InterruptedException {
        executor.shutdown();
        if (!executor.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS)) {
            executor.shutdownNow();
        }
    }

    private static <T> void complete(CompletableFuture<T> result, Supplier<? extends CompletionStage<T>> work) {
        try {
            work.get().whenComplete((value, thrown) -> {
                if (thrown == null) {
                    result.complete(value);
                } else {
                    fail(result, thrown);
                }
            });
        } catch (Throwable thrown) {
            fail(result, thrown);
        }
    }

    private static void fail(CompletableFuture<?> result, Throwable thrown) {
        Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : null;
        result.completeExceptionally(new ThrownException(cause == null ? thrown : cause));
    }
}
