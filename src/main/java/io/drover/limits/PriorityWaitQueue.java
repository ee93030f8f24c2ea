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
    public static final int MAX_WAITING = 10_000;

    /** One call's place. It may stand in several lines, and is served by the first that has room. */
    public static final class Ticket {
        private static final AtomicLong NUMBERS = new AtomicLong();

        private final long number = NUMBERS.incrementAndGet();
        private final AtomicBoolean open = new AtomicBoolean(true);
        private final long rank;
        private final long tokens;

        /**
         * Each step down in priority counts as having come a tenth of {@code patience} later. So urgent calls go
         * first, and no later call can pass one that has waited for two fifths of its time.
         *
         * @param priority 1 (most urgent) to 5
         */
        public Ticket(Instant since, int priority, Duration patience, long tokens) {
            this.rank = since.toEpochMilli() + priority * patience.toMillis() / 10;
            this.tokens = tokens;
        }

        /** Whether this ended the wait; false if it was over already. */
        public boolean close() {
            return open.getAndSet(false);
        }
    }

    private final LongFunction<LimitDecision> source;
    private final Scheduler timer;
    private final NavigableMap<Ticket, Consumer<LimitDecision.Lease>> waiting = new TreeMap<>(
            Comparator.<Ticket>comparingLong(ticket -> ticket.rank).thenComparingLong(ticket -> ticket.number));
    private LimitDecision.Refusal headsRefusal = new LimitDecision.Refusal("its queue", null);
    private long refusedAt;
    private @Nullable Disposable alarm;

    /** @param source is asked for room for so many tokens, with this line's lock held */
    public PriorityWaitQueue(LongFunction<LimitDecision> source, Scheduler timer) {
        this.source = source;
        this.timer = timer;
    }

    /** Room at once, if there is some and nobody is waiting for it. */
    public synchronized LimitDecision take(long tokens) {
        LimitDecision decision = waiting.isEmpty() ? source.apply(tokens) : headsRefusalByNow();
        return decision instanceof LimitDecision.Lease lease ? servingOnRelease(lease) : decision;
    }

    /** False if the line is full. {@code onTurn} runs with the lock held, so it must only hand the lease over. */
    public synchronized boolean join(Ticket ticket, Consumer<LimitDecision.Lease> onTurn) {
        if (waiting.size() >= MAX_WAITING) {
            return false;
        }
        // Two targets of one call may share a quota, and the earlier is the better.
        waiting.putIfAbsent(ticket, onTurn);
        serve();
        return true;
    }

    public synchronized void leave(Ticket ticket) {
        if (waiting.remove(ticket) != null) {
            serve();
        }
    }

    public synchronized int size() {
        return waiting.size();
    }

    /** Hands out what room there is. Call it when the source may have gained some. */
    public synchronized void serve() {
        if (alarm != null) {
            alarm.dispose();
            alarm = null;
        }
        while (!waiting.isEmpty()) {
            Ticket head = waiting.firstKey();
            LimitDecision decision = head.open.get() ? source.apply(head.tokens) : null;
            if (decision instanceof LimitDecision.Refusal refusal) {
                headsRefusal = refusal;
                refusedAt = timer.now(TimeUnit.MILLISECONDS);
                if (refusal.retryAfter() != null) {
                    alarm = timer.schedule(this::serve, refusal.retryAfter().toMillis() + 1, TimeUnit.MILLISECONDS);
                }
                return;
            }
            Consumer<LimitDecision.Lease> onTurn = requireNonNull(waiting.remove(head));
            if (decision instanceof LimitDecision.Lease lease) {
                if (head.close()) {
                    onTurn.accept(servingOnRelease(lease));
                } else {
                    lease.release(0);
                }
            }
        }
    }

    private LimitDecision.Refusal headsRefusalByNow() {
        Duration wait = headsRefusal.retryAfter();
        return wait == null
                ? headsRefusal
                : new LimitDecision.Refusal(
                        headsRefusal.limit(), wait.minusMillis(timer.now(TimeUnit.MILLISECONDS) - refusedAt));
    }

    private LimitDecision.Lease servingOnRelease(LimitDecision.Lease lease) {
        return new LimitDecision.Lease(tokens -> {
            lease.release(tokens);
            serve();
        });
    }
}
