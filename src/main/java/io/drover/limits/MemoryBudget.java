package io.drover.limits;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.limits.MemoryAllocation.Pool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.scheduler.Schedulers;

/**
 * Limits the bytes that calls hold in memory, in total and for each client key. A call that needs more than is free can
 * wait for it.
 *
 * <p>A hold is charged only for the bytes that it has, but it may grow only if the budget could also fit the rest of its expected size. The hold that grew last can therefore always finish, and a caller who declares a large body and never sends it
 * delays nobody else.
 *
 * <p>{@link MemoryPools} does the counting, and {@link MemoryEvictionSelector} breaks deadlocks between unfinished holds.
 * This object's lock guards both.
 */
public final class MemoryBudget {

    /**
     * The limits of a budget.
     *
     * @param totalBytes the size of the main pool, which all keys share
     * @param perKeyBytes how much of the main pool one key may use
     * @param reserveBytes the size of a second pool, for small holds that do not fit in the main pool
     * @param maxReserveHoldBytes the largest hold that may use the reserve
     * @param waitTimeout how long one hold may wait for memory, summed over all its waits
     */
    public record Bounds(
            long totalBytes, long perKeyBytes, long reserveBytes, long maxReserveHoldBytes, Duration waitTimeout) {}

    private record Waiter(long bytes, long expected, MonoSink<Void> granted) {
        long knownExpectedBytes() {
            return Math.max(0, expected);
        }
    }

    /**
     * Stands for the bytes that a hold expects when they are not known. A key's first such hold may use the key's whole
     * share. Its later ones must leave a quarter of the share free, so that they cannot all get stuck halfway.
     */
    public static final long UNKNOWN_SIZE = -1;

    /** Waiters are bounded because each one has a read or two in network buffers, which the budget does not count. */
    private static final int MAX_WAITERS = 1024;

    /** This delay lets a younger upload that is making progress finish by itself. */
    private static final long EVICT_AFTER_MILLIS = 2000;

    private final String refusalMessage;
    private final Supplier<Bounds> bounds;
    private final MemoryPools pools;
    private final MemoryEvictionSelector evictionSelector = new MemoryEvictionSelector();
    private final NavigableMap<MemoryAllocation, Waiter> waiters = new TreeMap<>(MemoryAllocation.OLDEST_FIRST);
    private final AtomicLong lastSerial = new AtomicLong();

    /** @param refusalMessage what a caller is told when the budget has no memory for it */
    public MemoryBudget(String refusalMessage, Supplier<Bounds> bounds) {
        this.refusalMessage = refusalMessage;
        this.bounds = bounds;
        this.pools = new MemoryPools(bounds);
    }

    /** Returns an empty hold. Once the hold has been given a size, it must be closed. */
    public Hold open(String keyId) {
        return new Hold(keyId);
    }

    public long heldBytes() {
        return pools.heldBytes();
    }

    public Bounds bounds() {
        return bounds.get();
    }

    public CallFailure refusal() {
        return FailureKind.OVERLOADED.because(refusalMessage);
    }

    /** Returns whether the key has less than {@code bytes} of its share left. */
    public synchronized boolean isShortOf(String keyId, long bytes) {
        return pools.isShortOf(keyId, bytes);
    }

    /** The memory that is charged for one request body, reply or parsed JSON tree. A closed hold counts as zero bytes. */
    public final class Hold implements AutoCloseable {
        private final MemoryAllocation allocation;

        private Hold(String keyId) {
            this.allocation = new MemoryAllocation(lastSerial.incrementAndGet(), keyId);
        }

        /**
         * Resizes the hold if the memory is free now. Otherwise it returns false, and the hold keeps its size.
         *
         * @param expected how many more bytes the hold will need before it can finish, or {@link #UNKNOWN_SIZE}
         */
        public boolean tryResize(long size, long expected) {
            if (size <= allocation.bytes && expected == 0) {
                forceResize(size);
                return true;
            }
            synchronized (MemoryBudget.this) {
                Pool pool = pools.findPool(allocation, size, expected, 0, 0);
                if (pool != null) {
                    pools.assign(allocation, pool, size);
                }
                if (expected == UNKNOWN_SIZE) {
                    pools.markSizeUnknown(allocation);
                }
                return pool != null;
            }
        }

        /**
         * Resizes the hold as {@link #tryResize} does, but waits for memory, and fails if none comes in time.
         *
         * @param loop where the result is signalled after a wait, because memory is granted during another call's clean-up
         */
        public Mono<Void> resize(long size, long expected, Executor loop) {
            return Mono.defer(() -> tryResize(size, expected)
                    ? Mono.empty()
                    : Mono.<Void>create(granted -> enqueue(allocation, new Waiter(size, expected, granted)))
                            .timeout(remainingWaitTime(), Mono.error(MemoryBudget.this::refusal))
                            .publishOn(Schedulers.fromExecutor(loop)));
        }

        /**
         * Resizes the hold without checking a limit, for bytes that are in memory already. If that exceeds a limit, other
         * holds have to wait.
         */
        public void forceResize(long size) {
            if (size == allocation.bytes) {
                return;
            }
            boolean freedForWaiters;
            synchronized (MemoryBudget.this) {
                boolean shrinks = size < allocation.bytes;
                freedForWaiters = shrinks && !waiters.isEmpty();
                pools.assign(allocation, shrinks ? allocation.pool : Pool.MAIN, size);
            }
            if (freedForWaiters) {
                grantWaiters();
            }
        }

        /**
         * Marks the hold as unfinished, which lets the budget evict it if it keeps an older hold from finishing.
         *
         * @param evict an action that closes the hold soon and may run on any thread, or null to remove the mark
         */
        public void onEviction(@Nullable Runnable evict) {
            synchronized (MemoryBudget.this) {
                if (evict == null || allocation.closed) {
                    evictionSelector.unregister(allocation);
                } else {
                    evictionSelector.register(allocation, evict);
                }
            }
        }

        /** Declares that the hold will not grow any more. */
        public void markFinished() {
            synchronized (MemoryBudget.this) {
                evictionSelector.unregister(allocation);
                pools.markFinished(allocation);
            }
        }

        @Override
        public void close() {
            synchronized (MemoryBudget.this) {
                allocation.closed = true;
                markFinished();
            }
            forceResize(0);
        }

        private Duration remainingWaitTime() {
            return Duration.ofNanos(Math.max(1, bounds().waitTimeout().toNanos() - allocation.waitedNanos));
        }
    }

    private void enqueue(MemoryAllocation allocation, Waiter waiter) {
        if (!tryAddWaiter(allocation, waiter)) {
            waiter.granted().error(refusal());
            return;
        }
        long startNanos = System.nanoTime();
        Disposable periodicCheck = Schedulers.parallel()
                .schedulePeriodically(
                        () -> tryToUnblock(allocation), EVICT_AFTER_MILLIS, EVICT_AFTER_MILLIS, TimeUnit.MILLISECONDS);
        waiter.granted().onDispose(() -> {
            periodicCheck.dispose();
            synchronized (this) {
                allocation.waitedNanos += System.nanoTime() - startNanos;
                removeWaiter(allocation, waiter);
            }
        });
        // Memory may have been freed since the hold last asked for it.
        grantWaiters();
    }

    private synchronized boolean tryAddWaiter(MemoryAllocation allocation, Waiter waiter) {
        // A key may have no more waiters than there are free places, so it gets at most half of what other keys leave.
        if (!pools.tryAddWaiter(allocation.keyId, MAX_WAITERS - waiters.size())) {
            return false;
        }
        waiters.put(allocation, waiter);
        return true;
    }

    private void removeWaiter(MemoryAllocation allocation, Waiter waiter) {
        if (waiters.remove(allocation, waiter)) {
            pools.removeWaiter(allocation.keyId);
        }
    }

    /**
     * Wakes only as many waiters as can finish together. Otherwise each would take a little memory, and the budget would
     * fill up with holds that cannot finish.
     */
    private void grantWaiters() {
        List<Waiter> granted = new ArrayList<>();
        synchronized (this) {
            long promised = 0;
            Map<String, Long> promisedByKey = new HashMap<>();
            for (MemoryAllocation allocation : List.copyOf(waiters.keySet())) {
                Waiter waiter = Objects.requireNonNull(waiters.get(allocation));
                long promisedToKey = promisedByKey.getOrDefault(allocation.keyId, 0L);
                Pool pool = pools.findPool(allocation, waiter.bytes(), waiter.expected(), promised, promisedToKey);
                if (pool != null) {
                    pools.assign(allocation, pool, waiter.bytes());
                    removeWaiter(allocation, waiter);
                    promised += waiter.knownExpectedBytes();
                    promisedByKey.merge(allocation.keyId, waiter.knownExpectedBytes(), Long::sum);
                    granted.add(waiter);
                }
            }
        }
        granted.forEach(waiter -> waiter.granted().success());
    }

    /** Evicts the younger holds that block a waiting hold. A hold that has no bytes yet evicts none. */
    private void tryToUnblock(MemoryAllocation allocation) {
        List<Runnable> evictions;
        boolean isOldestWaiter;
        synchronized (this) {
            Waiter waiter = waiters.get(allocation);
            isOldestWaiter = waiter != null && waiters.firstKey().serial == allocation.serial;
            evictions = waiter == null || allocation.bytes == 0
                    ? List.of()
                    : evictionSelector.selectEvictions(
                            allocation, waiter.bytes() + waiter.knownExpectedBytes(), bounds());
        }
        evictions.forEach(Runnable::run);
        // A new configuration may have raised the bounds, and nothing else would wake the waiters.
        if (isOldestWaiter) {
            grantWaiters();
        }
    }
}
