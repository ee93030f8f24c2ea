package io.drover.testing;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.netty.buffer.ByteBufAllocator;
import io.netty.util.concurrent.Future;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.netty.resources.LoopResources;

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
    void meetingAnotherThreadAtALockDoesNot() {
        ReentrantLock lock = new ReentrantLock();
        CompletableFuture<Thread> loop = new CompletableFuture<>();
        Future<?> turn;
        lock.lock();
        try {
            turn = onLoop(() -> {
                loop.complete(Thread.currentThread());
                lock.lockInterruptibly();
                return "taken";
            });
            await().until(() -> loop.join().getState() == Thread.State.WAITING);
        } finally {
            lock.unlock();
        }
        turn.awaitUninterruptibly();

        assertThatCode(BlockingAndLeakExtension::checkNothingBlocked).doesNotThrowAnyException();
    }

    @Test
    void aBufferThatIsNeverReleasedFailsTheTest() {
        ByteBufAllocator.DEFAULT.directBuffer(1).touch("forgotten on purpose");

        await().untilAsserted(() -> assertThatThrownBy(BlockingAndLeakExtension::checkNothingLeaked)
                .hasMessageContaining("forgotten on purpose"));
    }

    private Future<?> onLoop(Callable<?> task) {
        return loops.onServer(false).submit(task);
    }
}
