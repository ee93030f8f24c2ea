package io.drover.limits;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.RateLimits;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Checks how one owner's limits are taken, released and changed. */
class RateLimitStateTest {

    private final ManualTime time = new ManualTime();
    private final RateLimitState state = new RateLimitState(time);

    @Test
    void aRefusalByOneLimitTakesNothingFromTheOthers() {
        state.applyLimits(new RateLimits(10, 600L, 1)).tryAcquire(100);

        assertThat(state.tryAcquire(100)).isEqualTo(new LimitDecision.Refusal("1 calls at once", null));
        assertThat(state.remaining()).isEqualTo(new RateLimitState.Remaining(9, 500L, 0));
    }

    @Test
    void requestsRunOutAndAreNotRefunded() {
        state.applyLimits(new RateLimits(1, null, null));
        lease(0).release(0);

        assertThat(state.tryAcquire(0))
                .isInstanceOfSatisfying(
                        LimitDecision.Refusal.class,
                        refusal -> assertThat(refusal.retryAfter())
                                .isBetween(Duration.ofSeconds(1), Duration.ofMinutes(1)));
    }

    @Test
    void tokensComeBackEvenlyOverAMinute() {
        state.applyLimits(new RateLimits(null, 60_000L, null)).tryAcquire(60_000);

        assertThat(state.tryAcquire(5000))
                .isEqualTo(new LimitDecision.Refusal("60000 tokens per minute", Duration.ofSeconds(5)));
        time.advance(5000);
        assertThat(state.tryAcquire(5000)).isInstanceOf(LimitDecision.Lease.class);
    }

    @Test
    void whatWasReallyUsedReplacesTheReservation() {
        state.applyLimits(new RateLimits(null, 600L, null));

        lease(100).release(250);
        lease(100).release(0);

        assertThat(state.remaining().tokens()).isEqualTo(350);
    }

    @Test
    void aCallLargerThanTheBucketIsAdmittedWhenItIsFullAndLeavesADebt() {
        state.applyLimits(new RateLimits(null, 60_000L, null));

        assertThat(state.tryAcquire(90_000)).isInstanceOf(LimitDecision.Lease.class);
        assertThat(state.tryAcquire(90_000))
                .isEqualTo(new LimitDecision.Refusal("60000 tokens per minute", Duration.ofSeconds(90)));
    }

    @Test
    void aSecondReleaseFreesNothing() {
        state.applyLimits(new RateLimits(null, null, 2));
        LimitDecision.Lease first = lease(0);
        lease(0);

        first.release(0);
        first.release(0);

        assertThat(state.remaining().concurrent()).isEqualTo(1);
    }

    @Test
    void newLimitsKeepCallsInFlightAndEachLimitThatIsUnchanged() {
        state.applyLimits(new RateLimits(10, 600L, 1)).tryAcquire(100);

        state.applyLimits(new RateLimits(20, 600L, 3));

        assertThat(state.remaining()).isEqualTo(new RateLimitState.Remaining(20, 500L, 2));
    }

    private LimitDecision.Lease lease(long tokens) {
        return (LimitDecision.Lease) state.tryAcquire(tokens);
    }
}
