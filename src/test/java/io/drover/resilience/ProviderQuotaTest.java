package io.drover.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.RateLimits;
import io.drover.limits.LimitDecision;
import io.drover.limits.ManualTime;
import io.drover.limits.PriorityWaitQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests how a provider key's quota follows 429s and rate limit headers. */
class ProviderQuotaTest {

    private final ManualTime time = new ManualTime();
    private final ProviderQuota quota = new ProviderQuota(new RateLimits(null, 1_000_000L, null), time, time);

    @Test
    void aPauseHoldsTheQueueUntilRetryAfter() {
        List<LimitDecision.Lease> served = new ArrayList<>();
        quota.pause(Duration.ofSeconds(3));
        quota.queue().enqueue(new PriorityWaitQueue.Ticket(time.instant(), 3, Duration.ofSeconds(30), 1), served::add);

        time.advance(2999);
        assertThat(served).isEmpty();
        time.advance(2);
        assertThat(served).hasSize(1);
    }

    @Test
    void unstatedWaitsDoubleOncePerRoundOfRefusalsUntilASuccess() {
        List<Long> pauses = new ArrayList<>();
        for (int round = 0; round < 6; round++) {
            if (round == 5) {
                quota.onAccepted();
            }
            quota.pause(null);
            quota.pause(null);
            pauses.add(quota.view().pausedForMs());
            time.advance(10_000);
        }

        assertThat(pauses).containsExactly(1000L, 2000L, 4000L, 8000L, 8000L, 1000L);
    }

    @ParameterizedTest
    @CsvSource({"PT0S, 100", "PT24H, 600000"})
    void aStatedWaitIsClampedToTheMinimumAndMaximumPause(Duration stated, long millis) {
        quota.pause(stated);

        assertThat(quota.view().pausedForMs()).isEqualTo(millis);
    }

    @Test
    void stopsBeforeTheProviderWouldRefuse() {
        report("requests", 60, 1, quota.sentTotals());

        assertThat(quota.queue().tryAcquire(1)).isInstanceOf(LimitDecision.Lease.class);
        assertThat(quota.queue().tryAcquire(1)).isInstanceOf(LimitDecision.Refusal.class);
        time.advance(1100);
        assertThat(quota.queue().tryAcquire(1)).isInstanceOf(LimitDecision.Lease.class);
    }

    @Test
    void aReportIsReducedByWhatWasSentSinceAndAnOlderOneIsIgnored() {
        ProviderQuota.SentTotals older = quota.sentTotals();
        quota.queue().tryAcquire(1);
        ProviderQuota.SentTotals newer = quota.sentTotals();
        quota.queue().tryAcquire(1);
        quota.queue().tryAcquire(1);

        report("requests", 60, 10, newer);
        report("requests", 60, 50, older);

        assertThat(quota.view().requestsLeft()).isEqualTo(8);
    }

    @Test
    void aKeyWithTooFewTokensIsAPoorChoiceButIsNotRefused() {
        report("tokens", 60_000, 500, quota.sentTotals());

        assertThat(List.of(quota.isShortOf(400), quota.isShortOf(5000))).containsExactly(false, true);
        assertThat(quota.queue().tryAcquire(5000)).isInstanceOf(LimitDecision.Lease.class);
    }

    @Test
    void aHugeEstimateThatNoReplyCorrectsDoesNotShutTheKeyForMinutes() {
        report("tokens", 60_000, 60_000, quota.sentTotals());
        quota.queue().tryAcquire(500_000);

        time.advance(3000);

        assertThat(quota.queue().tryAcquire(1)).isInstanceOf(LimitDecision.Lease.class);
    }

    private void report(String what, long limit, long remaining, ProviderQuota.SentTotals sentTotals) {
        Map<String, String> headers = Map.of(
                "x-ratelimit-limit-" + what,
                Long.toString(limit),
                "x-ratelimit-remaining-" + what,
                Long.toString(remaining));
        quota.onRateLimitHeaders(new ProviderRateLimitParser(headers::get, time.instant()), sentTotals);
    }

    @Test
    void aLargeCallThatTheSharedQuotaRefusedDoesNotHoldBackSmallerOnes() {
        quota.onSharedQuotaRefused(5000, Duration.ofSeconds(30));

        assertThat(quota.queue().tryAcquire(5000)).isInstanceOf(LimitDecision.Refusal.class);
        assertThat(quota.queue().tryAcquire(4999)).isInstanceOf(LimitDecision.Lease.class);
        time.advance(30_000);
        assertThat(quota.queue().tryAcquire(5000)).isInstanceOf(LimitDecision.Lease.class);
    }
}
