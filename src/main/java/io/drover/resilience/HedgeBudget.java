package io.drover.resilience;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Limits hedged attempts, so that hedging cannot double the load during an outage. The budget
 * starts with ten hedges, and gains one for every ten calls.
 */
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
