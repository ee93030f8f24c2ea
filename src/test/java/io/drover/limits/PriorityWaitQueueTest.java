package io.drover.limits;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.RateLimits;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;

class PriorityWaitQueueTest {

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final ManualTime time = new ManualTime();
    private final LimitState room = new LimitState(time).limitTo(new RateLimits(null, 60_000L, 1));
    private final PriorityWaitQueue line = new PriorityWaitQueue(room::take, time);
    private final List<String> served = new ArrayList<>();
    private final Deque<LimitDecision.Lease> leases = new ArrayDeque<>();

    @Test
    void urgentCallsGoFirstAndEqualsInOrderOfArrival() {
        leases.add((LimitDecision.Lease) line.take(0));
        join("idle", 5, 0);
        join("first", 3, 0);
        join("second", 3, 0);
        join("urgent", 1, 0);

        while (!leases.isEmpty()) {
            leases.remove().release(0);
        }

        assertThat(served).containsExactly("urgent", "first", "second", "idle");
    }

    @Test
    void aSteadyFlowOfUrgentCallsDoesNotStarveTheLeastUrgent() {
        leases.add((LimitDecision.Lease) line.take(0));
        join("idle", 5, 0);

        for (int second = 0; second < PATIENCE.toSeconds() / 2; second++) {
            join("urgent", 1, 0);
            leases.remove().release(0);
            time.pass(1000);
        }

        assertThat(served).startsWith("urgent").contains("idle");
    }

    @Test
    void theHeadIsWokenWhenItsTokensHaveComeBack() {
        ((LimitDecision.Lease) line.take(60_000)).release(60_000);
        join("large", 3, 10_000);

        time.pass(9999);
        assertThat(served).isEmpty();
        time.pass(2);
        assertThat(served).containsExactly("large");
    }

    @Test
    void aSmallCallCannotPassTheHeadAndIsToldWhatIsLeftOfItsWait() {
        ((LimitDecision.Lease) line.take(60_000)).release(60_000);
        join("large", 3, 10_000);
        time.pass(4000);

        assertThat(line.take(1)).isEqualTo(new LimitDecision.Refusal("60000 tokens per minute", Duration.ofSeconds(6)));
    }

    @Test
    void whenTheHeadLeavesTheNextIsServedAndNoAlarmRemains() {
        ((LimitDecision.Lease) line.take(59_000)).release(59_000);
        PriorityWaitQueue.Ticket large = join("large", 3, 10_000);
        join("small", 3, 10);

        line.leave(large);

        assertThat(served).containsExactly("small");
        assertThat(time.alarmsSet()).isZero();
    }

    @Test
    void aCallInTwoLinesIsServedOnceAndTakesNoRoomInTheOther() {
        LimitDecision.Lease busy = (LimitDecision.Lease) line.take(0);
        PriorityWaitQueue.Ticket ticket = join("here", 3, 0);
        new PriorityWaitQueue(new LimitState(time)::take, time).join(ticket, lease -> served.add("there"));

        busy.release(0);

        assertThat(served).containsExactly("there");
        assertThat(room.left().concurrent()).isEqualTo(1);
        assertThat(line.size()).isZero();
    }

    @Test
    void aFullLineTakesNoMore() {
        line.take(0);
        for (int i = 0; i < PriorityWaitQueue.MAX_WAITING; i++) {
            join("waiting", 3, 0);
        }

        assertThat(line.join(new PriorityWaitQueue.Ticket(time.instant(), 1, PATIENCE, 0), leases::add))
                .isFalse();
        assertThat(line.size()).isEqualTo(PriorityWaitQueue.MAX_WAITING);
    }

    private PriorityWaitQueue.Ticket join(String name, int priority, long tokens) {
        PriorityWaitQueue.Ticket ticket = new PriorityWaitQueue.Ticket(time.instant(), priority, PATIENCE, tokens);
        line.join(ticket, lease -> {
            served.add(name);
            leases.add(lease);
        });
        return ticket;
    }
}
