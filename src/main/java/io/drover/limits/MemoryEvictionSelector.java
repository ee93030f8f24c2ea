package io.drover.limits;

import io.drover.limits.MemoryAllocation.Pool;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Tracks the unfinished allocations of a {@link MemoryBudget}, and selects the younger ones to evict when they keep an
 * older one from finishing. Its methods must be called with the budget's lock held.
 */
final class MemoryEvictionSelector {
    private final NavigableMap<MemoryAllocation, Runnable> evictable = new TreeMap<>(MemoryAllocation.OLDEST_FIRST);

    void register(MemoryAllocation allocation, Runnable evict) {
        evictable.put(allocation, evict);
    }

    void unregister(MemoryAllocation allocation) {
        evictable.remove(allocation);
    }

    /**
     * Returns the actions that evict enough younger allocations, youngest first, for {@code blocked} to reach
     * {@code finalBytes}. Finished allocations are not counted, because they go away by themselves. The list is empty if
     * that is enough, or if evicting all the younger allocations would not be enough.
     */
    List<Runnable> selectEvictions(MemoryAllocation blocked, long finalBytes, MemoryBudget.Bounds bounds) {
        long missingInTotal = finalBytes - bounds.totalBytes();
        long missingForKey = finalBytes - bounds.perKeyBytes();
        for (MemoryAllocation other : evictable.keySet()) {
            if (other.serial != blocked.serial && other.pool == Pool.MAIN) {
                missingInTotal += other.bytes;
                missingForKey += other.keyId.equals(blocked.keyId) ? other.bytes : 0;
            }
        }
        List<MemoryAllocation> victims = new ArrayList<>();
        for (MemoryAllocation younger : evictable.tailMap(blocked, false).descendingKeySet()) {
            boolean sameKey = younger.keyId.equals(blocked.keyId);
            if (younger.pool == Pool.MAIN
                    && younger.bytes > 0
                    && (missingInTotal > 0 || (sameKey && missingForKey > 0))) {
                victims.add(younger);
                missingInTotal -= younger.bytes;
                missingForKey -= sameKey ? younger.bytes : 0;
            }
        }
        return missingInTotal > 0 || missingForKey > 0
                ? List.of()
                : victims.stream().map(evictable::get).toList();
    }
}
