package io.drover.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.limits.ManualTime;
import io.drover.model.ResilienceSettings;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests when a deployment's circuit breaker opens, probes and closes. */
class DeploymentBreakerTest {

    private final CallFailure fault = FailureKind.SERVER_ERROR.because("");

    private final ManualTime time = new ManualTime();
    private final DeploymentBreaker breaker = new DeploymentBreaker(
            "test", new ResilienceSettings.Breaker(3, Duration.ofMinutes(1), 2), time, change -> {});

    @Test
    void opensOnFaultsInARowOnly() {
        fail(2);
        acquire().settle(null);
        fail(2);
        assertThat(breaker.state()).isEqualTo("closed");

        fail(1);
        time.advance(20_000);

        assertThat(breaker.tryAcquire("one")).isEmpty();
        assertThat(breaker.timeUntilProbe()).hasSeconds(40);
    }

    @ParameterizedTest
    @EnumSource(
            names = {
                "BAD_REQUEST",
                "RATE_LIMITED",
                "CANCELLED",
                "DEADLINE",
                "POOL_FULL",
                "KEY_REFUSED",
                "STALE_CONNECTION"
            })
    void aFailureThatIsNotTheProvidersFaultNeitherAddsToNorResetsTheCount(FailureKind other) {
        fail(2);
        acquire().settle(other.because(""));
        assertThat(breaker.state()).isEqualTo("closed");

        fail(1);
        assertThat(breaker.state()).isEqualTo("open");
    }

    @Test
    void letsAFewProbesInAndClosesWhenAllSucceed() {
        openAndWait();
        DeploymentBreaker.Permit first = acquire();
        DeploymentBreaker.Permit second = acquire();
        assertThat(breaker.tryAcquire("one")).isEmpty();

        first.settle(null);
        first.settle(fault);
        assertThat(breaker.state()).isEqualTo("half_open");
        second.settle(null);
        assertThat(breaker.state()).isEqualTo("closed");
    }

    @Test
    void waitsForEveryProbeAlthoughFewerFaultsOpenIt() {
        DeploymentBreaker quick = new DeploymentBreaker(
                "quick", new ResilienceSettings.Breaker(1, Duration.ofMinutes(1), 2), time, change -> {});
        quick.tryAcquire("one").orElseThrow().settle(fault);
        assertThat(quick.state()).isEqualTo("open");
        time.advance(60_001);

        quick.tryAcquire("one").orElseThrow().settle(null);
        assertThat(quick.state()).isEqualTo("half_open");

        quick.tryAcquire("one").orElseThrow().settle(null);
        assertThat(quick.state()).isEqualTo("closed");
    }

    @Test
    void oneFailedProbeOpensItForAWholePeriod() {
        openAndWait();

        fail(1);

        assertThat(breaker.timeUntilProbe()).hasMinutes(1);
    }

    @Test
    void aCancelledProbeReleasesItsPermit() {
        openAndWait();
        acquire();
        acquire().settle(FailureKind.CANCELLED.because(""));

        assertThat(breaker.tryAcquire("one")).isPresent();
    }

    @Test
    void aCallFromBeforeItOpenedIsNoProbe() {
        DeploymentBreaker.Permit old = acquire();
        openAndWait();
        acquire().settle(null);

        old.settle(null);

        assertThat(breaker.state()).isEqualTo("half_open");
    }

    @Test
    void aResetForgetsEarlierFaultsAndCallsInFlight() {
        DeploymentBreaker.Permit old = acquire();
        fail(2);

        breaker.reset();
        old.settle(fault);
        fail(2);

        assertThat(breaker.state()).isEqualTo("closed");
    }

    private void openAndWait() {
        fail(3);
        time.advance(60_001);
    }

    private void fail(int times) {
        for (int i = 0; i < times; i++) {
            acquire().settle(fault);
        }
    }

    private DeploymentBreaker.Permit acquire() {
        return breaker.tryAcquire("one").orElseThrow();
    }
}
