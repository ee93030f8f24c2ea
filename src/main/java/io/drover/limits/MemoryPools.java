package io.drover.limits;

import static java.util.Objects.requireNonNull;

import io.drover.limits.MemoryAllocation.Pool;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Counts what each key uses of a {@link MemoryBudget}'s main pool and reserve, and decides which of the two an allocation
 * fits in. Except for {@link #heldBytes}, its methods must be called with the budget's lock held.
 */
final class MemoryPools {
    /** What one key uses, or what all keys use together. */
    private static final class PoolUsage {
        long mainBytes;
        long reserveBytes;
        int waiters;

        /** The unfinished allocations of unknown size, in the order in which they outgrew the guaranteed bytes. */
        final Set<MemoryAllocation> unknownSize = new LinkedHashSet<>(0);
    }

    /** A key may always hold this much, because its connection alone costs more. */
    private static final long GUARANTEED_BYTES_PER_KEY = 16 * 1024;

    private final Supplier<MemoryBudget.Bounds> bounds;
    private final PoolUsage total = new PoolUsage();
    private final Map<String, PoolUsage> usageByKey = new HashMap<>();
    private volatile long heldBytes;

    MemoryPools(Supplier<MemoryBudget.Bounds> bounds) {
        this.bounds = bounds;
    }

    long heldBytes() {
        return heldBytes;
    }

    boolean isShortOf(String keyId, long bytes) {
        PoolUsage usage = usageByKey.get(keyId);
        return usage != null && usage.mainBytes + bytes > bounds.get().perKeyBytes();
    }

    /**
     * Returns the pool in which the allocation could have {@code bytes} and still grow by {@code expected}, or null if it
     * fits in neither.
     *
     * @param promisedInTotal bytes that other allocations are about to take, which count as taken already
     * @param promisedToKey the part of those bytes that belongs to the same key
     */
    @Nullable
    Pool findPool(MemoryAllocation allocation, long bytes, long expected, long promisedInTotal, long promisedToKey) {
        MemoryBudget.Bounds limits = bounds.get();
        PoolUsage usage = usageByKey.get(allocation.keyId);
        long size = bytes + Math.max(0, expected);
        boolean mustLeaveHeadroom = expected == MemoryBudget.UNKNOWN_SIZE
                && bytes > GUARANTEED_BYTES_PER_KEY
                && usage != null
                && !usage.unknownSize.isEmpty()
                && usage.unknownSize.iterator().next().serial != allocation.serial;
        long wanted = mustLeaveHeadroom ? size + limits.perKeyBytes() / 4 : size;
        long alreadyInMain = allocation.pool == Pool.MAIN ? allocation.bytes : 0;
        long keysOtherMain = usage == null ? 0 : usage.mainBytes - alreadyInMain;
        if (keysOtherMain + promisedToKey + wanted <= limits.perKeyBytes()
                && total.mainBytes - alreadyInMain + promisedInTotal + wanted <= limits.totalBytes()) {
            return Pool.MAIN;
        }
        // A key gets a quarter of what is left of the reserve, so some is always left for the next key. The size counts
        // twice, so that the key's own smaller calls still fit after its larger ones have stopped fitting.
        long alreadyInReserve = allocation.bytes - alreadyInMain;
        long keysOtherReserve = usage == null ? 0 : usage.reserveBytes - alreadyInReserve;
        boolean fitsReserve = keysOtherReserve + size <= GUARANTEED_BYTES_PER_KEY
                || keysOtherReserve + 2 * size <= (limits.reserveBytes() - total.reserveBytes + alreadyInReserve) / 4;
        return size <= limits.maxReserveHoldBytes() && fitsReserve ? Pool.RESERVE : null;
    }

    /** Gives the allocation this size in this pool, without checking a limit. A closed allocation gets the size zero. */
    void assign(MemoryAllocation allocation, Pool pool, long size) {
        PoolUsage usage = usageOf(allocation.keyId);
        add(usage, allocation.pool, -allocation.bytes);
        allocation.pool = pool;
        allocation.bytes = allocation.closed ? 0 : size;
        add(usage, pool, allocation.bytes);
        heldBytes = total.mainBytes + total.reserveBytes;
        removeIfIdle(allocation.keyId, usage);
    }

    /** Notes that the allocation's final size is unknown. This matters only once it has outgrown the guaranteed bytes. */
    void markSizeUnknown(MemoryAllocation allocation) {
        if (allocation.bytes > GUARANTEED_BYTES_PER_KEY) {
            requireNonNull(usageByKey.get(allocation.keyId)).unknownSize.add(allocation);
        }
    }

    void markFinished(MemoryAllocation allocation) {
        PoolUsage usage = usageByKey.get(allocation.keyId);
        if (usage != null) {
            usage.unknownSize.remove(allocation);
        }
    }

    /** Counts one more waiter for the key, unless the key has {@code maxWaiters} already. */
    boolean tryAddWaiter(String keyId, int maxWaiters) {
        PoolUsage usage = usageOf(keyId);
        if (usage.waiters >= maxWaiters) {
            removeIfIdle(keyId, usage);
            return false;
        }
        usage.waiters++;
        return true;
    }

    void removeWaiter(String keyId) {
        PoolUsage usage = requireNonNull(usageByKey.get(keyId));
        usage.waiters--;
        removeIfIdle(keyId, usage);
    }

    private PoolUsage usageOf(String keyId) {
        return usageByKey.computeIfAbsent(keyId, unused -> new PoolUsage());
    }

    private void add(PoolUsage usage, Pool pool, long bytes) {
        if (pool == Pool.MAIN) {
            usage.mainBytes += bytes;
            total.mainBytes += bytes;
        } else {
            usage.reserveBytes += bytes;
            total.reserveBytes += bytes;
        }
    }

    private void removeIfIdle(String keyId, PoolUsage usage) {
        if (usage.mainBytes == 0 && usage.reserveBytes == 0 && usage.waiters == 0) {
            usageByKey.remove(keyId);
        }
    }
}
