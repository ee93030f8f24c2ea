package io.drover.resilience;

import java.util.concurrent.atomic.AtomicInteger;

/** Ten hedges to start with, and one more for every ten calls, so that hedging cannot double the load in an incident. */
public final class HedgeBudget {
    private static final int CALLS_PER_HEDGE = 10;
    private static final int MAX_CREDIT = 10 * CALLS_PER_HEDGE;

    private final AtomicInteger credit = new AtomicInteger(MAX_CREDIT);

    public void countCall() {
        credit.updateAndGet(current -> Math.min(MAX_CREDIT, current + 1));
    }

    public boolean tryAcquire() {
        return credit.getAndUpdate(current -> current >= CALLS_PER_HEDGE ? current - CALLS_PER_HEDGE : current)
                >= CALLS_PER_HEDGE;
    }
}
