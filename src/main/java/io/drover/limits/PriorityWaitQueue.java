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

/**
 * Queues the calls that wait for one source of capacity, by priority and time of arrival. The head of the queue is
 * served first, and no call passes it, even one that needs less.
 */
public final class PriorityWaitQueue {
    public static final int MAX_WAITING_CALLS = 10_000;

    /**
     * One call's place in the order. A ticket may be in several queues, and is served by the first that has capacity.
     */
    public static final class Ticket {
        private static final AtomicLong SEQUENCE = new AtomicLong();

        private final long sequenceNumber = SEQUENCE.incrementAndGet();
        private final AtomicBoolean open = new AtomicBoolean(true);
        private final long rank;
        private final long tokens;

        /**
         * Each step down in priority counts as arriving a tenth of {@code timeout} later. Urgent calls therefore go
         * first, but no later call can pass one that has waited for two fifths of its timeout.
         *
         * @param priority from 1, the most urgent, to 5
         */
        public Ticket(Instant arrivedAt, int priority, Duration timeout, long tokens) {
            this.rank = arrivedAt.toEpochMilli() + priority * timeout.toMillis() / 10;
            this.tokens = tokens;
        }

        /** Ends the wait. Returns false if the wait had ended already. */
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

    /**
     * @param capacitySource grants or refuses capacity for a number of tokens. It is called with this queue's lock
     *     held.
     */
    public PriorityWaitQueue(LongFunction<LimitDecision> capacitySource, Scheduler scheduler) {
        this.capacitySource = capacitySource;
        this.scheduler = scheduler;
    }

    /** Grants capacity at once if there is some and no call is waiting for it. */
    public synchronized LimitDecision tryAcquire(long tokens) {
        LimitDecision decision = waiting.isEmpty() ? capacitySource.apply(tokens) : lastRefusalWithRemainingWait();
        return decision instanceof LimitDecision.Lease lease ? serveWaitersOnRelease(lease) : decision;
    }

    /**
     * Adds a call, or returns false if the queue is full. {@code onGranted} runs with the queue's lock held, so it must
     * do no more than hand the lease over.
     */
    public synchronized boolean enqueue(Ticket ticket, Consumer<LimitDecision.Lease> onGranted) {
        if (waiting.size() >= MAX_WAITING_CALLS) {
            return false;
        }
        // Two targets of one call may share a quota. The target that was enqueued first is the preferred one.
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

    /**
     * Grants the available capacity to waiting calls. Call this method whenever the source may have gained capacity.
     */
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
