package io.drover.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.resilience.ProviderQuota;
import io.drover.resilience.ProviderRateLimitParser;
import io.drover.resilience.Target;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests how calls are spread among deployments and provider keys. */
class LoadBalancerTest {

    private static final String WEIGHTED =
            "{name: m, deployments: [{provider: b, weight: 3}, {provider: c}, {provider: d, weight: 0}]}";
    private static final String POOLED =
            "{name: m, deployments: [{provider: a, weight: 2}, {provider: b}, {provider: c}]}";

    @Test
    void weightsShareCallsSmoothlyAndAStandbyGetsNone() {
        assertThat(new PlannerFixture(WEIGHTED).firstKeys(8, i -> null))
                .containsExactly("b1", "b1", "c1", "b1", "b1", "b1", "c1", "b1");
    }

    @Test
    void aDeploymentOutOfServiceTakesNoTurn() {
        PlannerFixture replica = new PlannerFixture(WEIGHTED);
        replica.health("m@b").setDisabled(true);

        assertThat(replica.firstKeys(8, i -> null)).containsOnly("c1");
    }

    @Test
    void callsWithNoSessionUseKeysInTurn() {
        assertThat(new PlannerFixture("{name: m, deployments: [{provider: a}]}").firstKeys(4, i -> null))
                .containsExactly("a1", "a2", "a1", "a2");
    }

    @Test
    void latencyFavoursTheFastestAndKeepsMeasuringAllButTheStandby() {
        PlannerFixture replica = new PlannerFixture(WEIGHTED.replace("name: m,", "name: m, balance: latency,"));
        replica.health("m@b").recordLatency(true, 900);
        replica.health("m@c").recordLatency(true, 100);

        assertThat(counts(replica.firstKeys(100, i -> null))).isEqualTo(Map.of("c1", 95L, "b1", 5L));
    }

    @Test
    void aFallbackIsOrderedByLatencyToo() {
        PlannerFixture replica = new PlannerFixture(
                "{name: m, deployments: [{provider: d}], fallbacks: [f]}",
                "{name: f, balance: latency, deployments: [{provider: b}, {provider: c}]}");
        replica.health("f@b").recordLatency(true, 900);
        replica.health("f@c").recordLatency(true, 100);

        assertThat(Stream.generate(() -> replica.keys(PlannerFixture.call(null, null)))
                        .limit(30))
                .containsOnly(List.of("d1", "c1", "b1"));
    }

    @Test
    void aSessionGetsTheSameTargetOnReplicasWithDifferentHistories() {
        PlannerFixture busy = new PlannerFixture(POOLED);
        busy.firstKeys(7, i -> null);

        List<String> targets = busy.firstKeys(800, i -> "session " + i);

        assertThat(targets).isEqualTo(new PlannerFixture(POOLED).firstKeys(800, i -> "session " + i));
        assertThat(counts(targets))
                .hasSize(4)
                .allSatisfy((key, count) -> assertThat(count).isBetween(160L, 240L));
    }

    @Test
    void removingADeploymentMovesOnlyItsOwnSessions() {
        List<String> before = new PlannerFixture(POOLED).firstKeys(100, i -> "session " + i);
        List<String> after =
                new PlannerFixture(POOLED.replace(", {provider: c}", "")).firstKeys(100, i -> "session " + i);

        assertThat(IntStream.range(0, 100)
                        .filter(i -> !before.get(i).equals(after.get(i)))
                        .mapToObj(before::get))
                .containsOnly("c1");
    }

    @Test
    void aKeyShortOfTokensComesLastExceptForItsOwnSessions() {
        PlannerFixture replica = new PlannerFixture("{name: m, deployments: [{provider: a}]}");
        Target home = replica.plan(PlannerFixture.call("session", null)).get(0);
        ProviderQuota quota = replica.deployments.quota(home);
        quota.onRateLimitHeaders(
                new ProviderRateLimitParser(
                        Map.of("x-ratelimit-limit-tokens", "600", "x-ratelimit-remaining-tokens", "5")::get,
                        Instant.EPOCH),
                quota.sentTotals());

        assertThat(replica.firstKeys(4, i -> null)).doesNotContain(home.key().secret());
        assertThat(replica.firstKeys(4, i -> "session")).containsOnly(home.key().secret());
    }

    @Test
    void twoCanariesWithTheSameShareBothGetCalls() {
        PlannerFixture replica = new PlannerFixture(
                "{name: m, deployments: [{provider: b}, {provider: c, canary: {percent: 10}}, {provider: d, canary: {percent: 10}}]}");

        assertThat(counts(replica.firstKeys(100, i -> null))).isEqualTo(Map.of("b1", 81L, "c1", 10L, "d1", 9L));
    }

    private static Map<String, Long> counts(List<String> keys) {
        return keys.stream().collect(Collectors.groupingBy(key -> key, Collectors.counting()));
    }
}
