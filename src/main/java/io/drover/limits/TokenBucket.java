package io.drover.limits;

/**
 * A token bucket that refills evenly. It may go into debt, because a call's output is known only afterwards. This class
 * is not thread-safe.
 */
public final class TokenBucket {
    private final double capacity;
    private final double refillPerMilli;
    private double level;
    private long refilledAtMillis;

    public TokenBucket(double capacity, double refillPerMilli, double level, long nowMillis) {
        this.capacity = capacity;
        this.refillPerMilli = refillPerMilli;
        this.level = level;
        this.refilledAtMillis = nowMillis;
    }

    /** Returns the wait until {@code amount} fits. An amount above the capacity fits when the bucket is full. */
    public long millisUntilAvailable(long amount, long nowMillis) {
        refill(nowMillis);
        return (long) Math.max(0, Math.ceil((Math.min((double) amount, capacity) - level) / refillPerMilli));
    }

    /** Takes tokens, even if that leaves a debt. A negative amount is a refund. */
    public void take(long amount, long nowMillis) {
        refill(nowMillis);
        level = Math.min(capacity, level - amount);
    }

    /** Forgives whatever debt would take longer than {@code millis} to pay off. */
    public void capDebt(long millis) {
        level = Math.max(level, -millis * refillPerMilli);
    }

    public long remaining(long nowMillis) {
        refill(nowMillis);
        return (long) Math.max(0, level);
    }

    private void refill(long nowMillis) {
        level = Math.min(capacity, level + Math.max(0, nowMillis - refilledAtMillis) * refillPerMilli);
        refilledAtMillis = nowMillis;
    }
}
