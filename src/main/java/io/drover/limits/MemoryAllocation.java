package io.drover.limits;

import java.util.Comparator;

/** The accounting state of one {@link MemoryBudget.Hold}. It is changed only with the budget's lock held. */
final class MemoryAllocation {
    enum Pool {
        MAIN,
        RESERVE
    }

    static final Comparator<MemoryAllocation> OLDEST_FIRST = Comparator.comparingLong(allocation -> allocation.serial);

    /** A later allocation has a larger serial number. */
    final long serial;

    final String keyId;
    Pool pool = Pool.MAIN;
    volatile long bytes;
    boolean closed;

    /** The time that the hold has spent waiting for memory so far. */
    volatile long waitedNanos;

    MemoryAllocation(long serial, String keyId) {
        this.serial = serial;
        this.keyId = keyId;
    }
}
