package io.drover.limits;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.scheduler.Scheduler;

/** Calls that wait for one source of room. The head of the line is served first, and nobody passes it. */
public final class PriorityWaitQueue {
    public static final int MAX_WAITING_CALLS = 10_000;

    /** One call's place. It may stand in several lines, and is served by the first that has room. */
    public static final class Ticket {
        private static final AtomicLong SEQUENCE = new AtomicLong();

        private final long sequenceNumber = SEQUENCE.incrementAndGet();
        private final AtomicBoolean open = new AtomicBoolean(true);
        private final long rank;
        private final long tokens;

        /**
         * Each step down in priority counts as having come a tenth of {@code patience} later. So urgent calls go
         * first, and no later call can pass one that has waited for two fifths of its time.
         *
         * @param priority 1 (most urgent) to 5
         */
        public Ticket(Instant arrivedAt, int priority, Duration timeout, long tokens) {
            this.rank = arrivedAt.toEpochMilli() + priority * timeout.toMillis() / 10;
            this.tokens = tokens;
        }

        /** Whether this ended the wait; false if it was over already. */
        public boolean close() {
            return open.getAndSet(false);
        }
    }

    private final LongFunction<LimitDecision> capacitySource;
    private final Scheduler scheduler;
    private final NavigableMap<Ticket, Consumer<LimitDecision.Lease>> waiting = new TreeMap<>(
            Comparator.<Ticket>comparingLong(ticket -> ticket.rank).thenComparingLong(ticket -> ticket.sequenceNumber));
    private LimitDecision.Refusal lastRefusal = new LimitDecision.Refusal("its queue", null);
    private long refusedAtMillis;
    private @Nullable Disposable retryTimer;

    /** @param capacitySource is asked for room for so many tokens, with this line's lock held */
    public PriorityWaitQueue(LongFunction<LimitDecision> capacitySource, Scheduler scheduler) {
        this.capacitySource = capacitySource;
        this.scheduler = scheduler;
    }

    /** Room at once, if there is some and nobody is waiting for it. */
    public synchronized LimitDecision tryAcquire(long tokens) {
        LimitDecision decision = waiting.isEmpty() ? capacitySource.apply(tokens) : lastRefusalWithRemainingWait();
        return decision instanceof LimitDecision.Lease lease ? serveWaitersOnRelease(lease) : decision;
    }

    /** False if the line is full. {@code onTurn} runs with the lock held, so it must only hand the lease over. */
    public synchronized boolean enqueue(Ticket ticket, Consumer<LimitDecision.Lease> onGranted) {
        if (waiting.size() >= MAX_WAITING_CALLS) {
            return false;
        }
        // Two targets of one call may share a quota, and the earlier is the better.
        waiting.putIfAbsent(ticket, onGranted);
        serveWaiters();
        return true;
    }

    public synchronized void remove(Ticket ticket) {
        if (waiting.remove(ticket) != null) {
            serveWaiters();
        }
    }

    public synchronized int size() {
        return waiting.size();
    }

    /** Hands out what room there is. Call it when the source may have gained some. */
    public synchronized void serveWaiters() {
        if (retryTimer != null) {
            retryTimer.dispose();
            retryTimer = null;
        }
        while (!waiting.isEmpty()) {
            Ticket head = waiting.firstKey();
            LimitDecision decision = head.open.get() ? capacitySource.apply(head.tokens) : null;
            if (decision instanceof LimitDecision.Refusal refusal) {
                lastRefusal = refusal;
                refusedAtMillis = scheduler.now(TimeUnit.MILLISECONDS);
                if (refusal.retryAfter() != null) {
                    retryTimer = scheduler.schedule(
                            this::serveWaiters, refusal.retryAfter().toMillis() + 1, TimeUnit.MILLISECONDS);
                }
                return;
            }
            Consumer<LimitDecision.Lease> onGranted = requireNonNull(waiting.remove(head));
            if (decision instanceof LimitDecision.Lease lease) {
                if (head.close()) {
                    onGranted.accept(serveWaitersOnRelease(lease));
                } else {
                    lease.release(0);
                }
            }
        }
    }

    private LimitDecision.Refusal lastRefusalWithRemainingWait() {
        Duration wait = lastRefusal.retryAfter();
        return wait == null
                ? lastRefusal
                : new LimitDecision.Refusal(
                        lastRefusal.limit(), wait.minusMillis(scheduler.now(TimeUnit.MILLISECONDS) - refusedAtMillis));
    }

    private LimitDecision.Lease serveWaitersOnRelease(LimitDecision.Lease lease) {
        return new LimitDecision.Lease(tokens -> {
            lease.release(tokens);
            serveWaiters();
        });
    }
}
