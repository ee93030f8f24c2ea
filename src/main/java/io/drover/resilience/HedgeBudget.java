package io.drover.resilience;

import java.util.concurrent.atomic.AtomicInteger;

/** Ten hedges to start with, and one more for every ten calls, so that hedging cannot double the load in an incident. */
public final class HedgeBudget {
    private static final int CALLS_PER_HEDGE = 10;
    private static final int FULL = 10 * CALLS_PER_HEDGE;

    private final AtomicInteger credit = new AtomicInteger(FULL);

    public void countCall() {
        credit.updateAndGet(now -> Math.min(FULL, now + 1));
    }

    public boolean tryTake() {
        return credit.getAndUpdate(now -> now >= CALLS_PER_HEDGE ? now - CALLS_PER_HEDGE : now) >= CALLS_PER_HEDGE;
    }
}
