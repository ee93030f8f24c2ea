package io.drover.limits;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.RateLimits;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Checks the order in which waiting calls are served, and when they are woken. */
class PriorityWaitQueueTest {

    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final ManualTime time = new ManualTime();
    private final RateLimitState state = new RateLimitState(time).applyLimits(new RateLimits(null, 60_000L, 1));
    private final PriorityWaitQueue queue = new PriorityWaitQueue(state::tryAcquire, time);
    private final List<String> served = new ArrayList<>();
    private final Deque<LimitDecision.Lease> leases = new ArrayDeque<>();

    @Test
    void urgentCallsGoFirstAndEqualsInOrderOfArrival() {
        leases.add((LimitDecision.Lease) queue.tryAcquire(0));
        enqueue("idle", 5, 0);
        enqueue("first", 3, 0);
        enqueue("second", 3, 0);
        enqueue("urgent", 1, 0);

        while (!leases.isEmpty()) {
            leases.remove().release(0);
        }

        assertThat(served).containsExactly("urgent", "first", "second", "idle");
    }

    @Test
    void aSteadyFlowOfUrgentCallsDoesNotStarveTheLeastUrgent() {
        leases.add((LimitDecision.Lease) queue.tryAcquire(0));
        enqueue("idle", 5, 0);

        for (int second = 0; second < TIMEOUT.toSeconds() / 2; second++) {
            enqueue("urgent", 1, 0);
            leases.remove().release(0);
            time.advance(1000);
        }

        assertThat(served).startsWith("urgent").contains("idle");
    }

    @Test
    void theHeadIsWokenWhenItsTokensHaveComeBack() {
        ((LimitDecision.Lease) queue.tryAcquire(60_000)).release(60_000);
        enqueue("large", 3, 10_000);

        time.advance(9999);
        assertThat(served).isEmpty();
        time.advance(2);
        assertThat(served).containsExactly("large");
    }

    @Test
    void aSmallCallCannotPassTheHeadAndIsToldWhatIsLeftOfItsWait() {
        ((LimitDecision.Lease) queue.tryAcquire(60_000)).release(60_000);
        enqueue("large", 3, 10_000);
        time.advance(4000);

        assertThat(queue.tryAcquire(1))
                .isEqualTo(new LimitDecision.Refusal("60000 tokens per minute", Duration.ofSeconds(6)));
    }

    @Test
    void whenTheHeadLeavesTheNextIsServedAndNoTimerRemains() {
        ((LimitDecision.Lease) queue.tryAcquire(59_000)).release(59_000);
        PriorityWaitQueue.Ticket large = enqueue("large", 3, 10_000);
        enqueue("small", 3, 10);

        queue.remove(large);

        assertThat(served).containsExactly("small");
        assertThat(time.scheduledTaskCount()).isZero();
    }

    @Test
    void aCallInTwoQueuesIsServedOnceAndTakesNoCapacityInTheOther() {
        LimitDecision.Lease busy = (LimitDecision.Lease) queue.tryAcquire(0);
        PriorityWaitQueue.Ticket ticket = enqueue("here", 3, 0);
        new PriorityWaitQueue(new RateLimitState(time)::tryAcquire, time).enqueue(ticket, lease -> served.add("there"));

        busy.release(0);

        assertThat(served).containsExactly("there");
        assertThat(state.remaining().concurrent()).isEqualTo(1);
        assertThat(queue.size()).isZero();
    }

    @Test
    void aFullQueueTakesNoMore() {
        queue.tryAcquire(0);
        for (int i = 0; i < PriorityWaitQueue.MAX_WAITING_CALLS; i++) {
            enqueue("waiting", 3, 0);
        }

        assertThat(queue.enqueue(new PriorityWaitQueue.Ticket(time.instant(), 1, TIMEOUT, 0), leases::add))
                .isFalse();
        assertThat(queue.size()).isEqualTo(PriorityWaitQueue.MAX_WAITING_CALLS);
    }

    private PriorityWaitQueue.Ticket enqueue(String name, int priority, long tokens) {
        PriorityWaitQueue.Ticket ticket = new PriorityWaitQueue.Ticket(time.instant(), priority, TIMEOUT, tokens);
        queue.enqueue(ticket, lease -> {
            served.add(name);
            leases.add(lease);
        });
        return ticket;
    }
}
