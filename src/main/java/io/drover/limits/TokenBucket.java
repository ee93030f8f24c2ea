package io.drover.limits;

/** Refills evenly, and may go into debt, since output is known only afterwards. Its owner guards it. */
public final class TokenBucket {
    private final double capacity;
    private final double perMilli;
    private double level;
    private long filledAt;

    public TokenBucket(double capacity, double perMilli, double level, long now) {
        this.capacity = capacity;
        this.perMilli = perMilli;
        this.level = level;
        this.filledAt = now;
    }

    /** Milliseconds until {@code amount} fits. More than the whole bucket fits when the bucket is full. */
    public long waitFor(long amount, long now) {
        refill(now);
        return (long) Math.max(0, Math.ceil((Math.min((double) amount, capacity) - level) / perMilli));
    }

    /** A negative amount is a refund. */
    public void take(long amount, long now) {
        refill(now);
        level = Math.min(capacity, level - amount);
    }

    /** Forgives whatever debt would take longer than {@code millis} to pay off. */
    public void capDebt(long millis) {
        level = Math.max(level, -millis * perMilli);
    }

    public long left(long now) {
        refill(now);
        return (long) Math.max(0, level);
    }

    private void refill(long now) {
        level = Math.min(capacity, level + Math.max(0, now - filledAt) * perMilli);
        filledAt = now;
    }
}
