package io.drover.limits;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.conversation.RateLimits;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class AllowanceTest {

    private final ManualTime time = new ManualTime();
    private final Allowance allowance = new Allowance(time);

    @Test
    void aRefusalByOneLimitTakesNothingFromTheOthers() {
        allowance.limitTo(new RateLimits(10, 600L, 1)).take(100);

        assertThat(allowance.take(100)).isEqualTo(new Grant.Refusal("1 calls at once", null));
        assertThat(allowance.left()).isEqualTo(new Allowance.Left(9, 500L, 0));
    }

    @Test
    void requestsRunOutAndAreNotRefunded() {
        allowance.limitTo(new RateLimits(1, null, null));
        lease(0).release(0);

        assertThat(allowance.take(0))
                .isInstanceOfSatisfying(
                        Grant.Refusal.class,
                        refusal -> assertThat(refusal.retryAfter())
                                .isBetween(Duration.ofSeconds(1), Duration.ofMinutes(1)));
    }

    @Test
    void tokensComeBackEvenlyOverAMinute() {
        allowance.limitTo(new RateLimits(null, 60_000L, null)).take(60_000);

        assertThat(allowance.take(5000)).isEqualTo(new Grant.Refusal("60000 tokens per minute", Duration.ofSeconds(5)));
        time.pass(5000);
        assertThat(allowance.take(5000)).isInstanceOf(Grant.Lease.class);
    }

    @Test
    void whatWasReallyUsedReplacesTheReservation() {
        allowance.limitTo(new RateLimits(null, 600L, null));

        lease(100).release(250);
        lease(100).release(0);

        assertThat(allowance.left().tokens()).isEqualTo(350);
    }

    @Test
    void aCallLargerThanTheBucketIsAdmittedWhenItIsFullAndLeavesADebt() {
        allowance.limitTo(new RateLimits(null, 60_000L, null));

        assertThat(allowance.take(90_000)).isInstanceOf(Grant.Lease.class);
        assertThat(allowance.take(90_000))
                .isEqualTo(new Grant.Refusal("60000 tokens per minute", Duration.ofSeconds(90)));
    }

    @Test
    void aSecondReleaseFreesNothing() {
        allowance.limitTo(new RateLimits(null, null, 2));
        Grant.Lease first = lease(0);
        lease(0);

        first.release(0);
        first.release(0);

        assertThat(allowance.left().concurrent()).isEqualTo(1);
    }

    @Test
    void newLimitsKeepCallsInFlightAndEachLimitThatIsUnchanged() {
        allowance.limitTo(new RateLimits(10, 600L, 1)).take(100);

        allowance.limitTo(new RateLimits(20, 600L, 3));

        assertThat(allowance.left()).isEqualTo(new Allowance.Left(20, 500L, 2));
    }

    private Grant.Lease lease(long tokens) {
        return (Grant.Lease) allowance.take(tokens);
    }
}
