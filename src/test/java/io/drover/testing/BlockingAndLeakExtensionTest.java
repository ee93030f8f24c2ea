package io.drover.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.netty.buffer.ByteBufAllocator;
import io.netty.util.concurrent.Future;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.netty.resources.LoopResources;

/** Tests which waits on an event loop are reported, and that a leaked buffer is. */
class BlockingAndLeakExtensionTest {
    private final LoopResources loops = LoopResources.create("guarded", 1, true);

    @AfterEach
    void stopLoop() {
        loops.dispose();
    }

    @Test
    void blockingAnEventLoopFailsTheTest() {
        onLoop(() -> {
                    Thread.sleep(1);
                    return "slept";
                })
                .awaitUninterruptibly();

        assertThatThrownBy(BlockingAndLeakExtension::checkNothingBlocked)
                .hasMessageContaining("blocked in java.lang.Thread.sleep");
    }

    @Test
    void waitingForAnotherThreadsWorkFailsTheTest() {
        CountDownLatch never = new CountDownLatch(1);
        onLoop(() -> never.await(10, TimeUnit.MILLISECONDS)).awaitUninterruptibly();

        assertThatThrownBy(BlockingAndLeakExtension::checkNothingBlocked).hasMessageContaining("CountDownLatch.await");
    }

    @Test
    void aContendedLockOfOurOwnFailsTheTest() {
        ReentrantLock lock = new ReentrantLock();

        contend(task -> runLocked(lock, task), () -> runLocked(lock, () -> {}));

        assertThatThrownBy(BlockingAndLeakExtension::checkNothingBlocked)
                .hasMessageContaining("ReentrantLock.lock < " + getClass().getName() + ".runLocked");
    }

    @Test
    void aContendedLockOfOurOwnFailsTheTestAlsoWhenAnExcusedLibraryCalledOurCode() {
        ReentrantLock lock = new ReentrantLock();
        Cache<String, String> cache = Caffeine.newBuilder().maximumSize(1).build();
        Function<String, String> loader = key -> {
            runLocked(lock, () -> {});
            return "value";
        };

        contend(
                task -> runLocked(lock, task),
                () -> assertThat(cache.get("key", loader)).isEqualTo("value"));

        assertThatThrownBy(BlockingAndLeakExtension::checkNothingBlocked)
                .hasMessageContaining("ReentrantLock.lock < " + getClass().getName() + ".runLocked");
    }

    @Test
    void aContendedLockInANamedLibraryMethodIsExcused() {
        Queue<String> queue = new ArrayBlockingQueue<>(2, false, List.of("first"));

        // The queue holds its lock while forEach runs.
        contend(task -> queue.forEach(item -> task.run()), () -> queue.offer("second"));

        assertThatCode(BlockingAndLeakExtension::checkNothingBlocked).doesNotThrowAnyException();
    }

    @Test
    void waitingForAnItemInANamedLibraryMethodFailsTheTest() {
        BlockingQueue<String> empty = new ArrayBlockingQueue<>(1);

        onLoop(() -> empty.poll(10, TimeUnit.MILLISECONDS)).awaitUninterruptibly();

        assertThatThrownBy(BlockingAndLeakExtension::checkNothingBlocked)
                .hasMessageContaining("ArrayBlockingQueue.poll");
    }

    @Test
    void aBufferThatIsNeverReleasedFailsTheTest() {
        ByteBufAllocator.DEFAULT.directBuffer(1);

        await().untilAsserted(() -> assertThatThrownBy(BlockingAndLeakExtension::checkNothingLeaked)
                .hasMessageContaining("aBufferThatIsNeverReleasedFailsTheTest"));
    }

    /**
     * Makes an event loop wait for a lock that this thread holds, and then lets it finish.
     *
     * @param whileLocked runs the task that it is given while it holds the lock
     * @param needsLock runs on the event loop
     */
    private void contend(Consumer<Runnable> whileLocked, Runnable needsLock) {
        CompletableFuture<Thread> loop = new CompletableFuture<>();
        AtomicReference<Future<?>> finished = new AtomicReference<>();
        whileLocked.accept(() -> {
            finished.set(onLoop(() -> {
                loop.complete(Thread.currentThread());
                needsLock.run();
                return "done";
            }));
            await().until(() -> loop.join().getState() == Thread.State.WAITING);
        });
        finished.get().syncUninterruptibly();
    }

    private static void runLocked(ReentrantLock lock, Runnable task) {
        lock.lock();
        try {
            task.run();
        } finally {
            lock.unlock();
        }
    }

    private Future<?> onLoop(Callable<?> task) {
        return loops.onServer(false).submit(task);
    }
}
