package io.drover.gateway.failover;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Tests circuit breakers, disabled deployments and canaries, as callers and administrators see them. */
class BreakersTest extends FailoverTestBase {

    private static final String M_WITH_CANARY =
            "{name: m, deployments: [{provider: a}, {provider: b, canary: {percent: 100, min-calls: 4}}]}";

    @Test
    void anOpenBreakerSparesTheProviderAndShowsEverywhereUntilItIsReset() {
        configureModels(M_THEN_F, "breaker: {failures: 2}");
        a.next(error(500, ""), error(500, ""));

        assertThat(answeringProviders(4)).containsOnly("b");

        assertThat(a.requests()).hasSize(2);
        assertThat(deploymentField("m@a", "/breaker")).isEqualTo("open");
        assertThat(drover.scrape().sum("drover_breaker_state", "deployment=m@a", "state=open"))
                .isEqualTo(1);
        JsonNode health = drover.management().get("/actuator/health").json();
        assertThat(health.path("status").asString()).isEqualTo("UP");
        assertThat(health.at("/components/deployments/details/m@a").asString()).isEqualTo("open");

        admin.post("/admin/deployments/m@a/reset", "");
        assertThat(answeringProvider()).isEqualTo("a");
    }

    @Test
    void aProbeClosesTheBreakerAtItsFirstContent() {
        configureModels(M_THEN_F, "breaker: {failures: 1, open-for: 100ms, half-open-calls: 1}");
        a.next(error(500, ""), Script.stream(Sample.CHAT.opening()).stall());
        assertThat(answeringProvider()).isEqualTo("b");
        awaitDeploymentField("m@a", "/breaker", "half_open");

        try (OpenStream probe = client.stream(Sample.CHAT, "m")) {
            probe.readUntil("Hello");
            assertThat(deploymentField("m@a", "/breaker")).isEqualTo("closed");
        }
    }

    @Test
    void withEveryBreakerOpenTheCallerIsToldWhenToComeBack() {
        configureModels(
                "{name: m, deployments: [{provider: a}], resilience: {breaker: {failures: 1, open-for: 30s}}}",
                "attempts: 1");
        a.always(error(500, ""));
        client.chat("m");

        ClientResponse answer = client.chat("m");

        assertThat(answer.status()).isEqualTo(503);
        assertThat(answer.header("retry-after")).asInt().isBetween(10, 30);
    }

    @Test
    void aDisabledDeploymentStaysOutAcrossAReloadUntilItIsEnabled() {
        configureModels(M_THEN_F, "");
        admin.post("/admin/deployments/m@a/disable", "");
        configureModels(M_THEN_F, "attempts: 3");
        assertThat(answeringProvider()).isEqualTo("b");

        admin.post("/admin/deployments/m@a/enable", "");

        assertThat(answeringProvider()).isEqualTo("a");
        assertThat(admin.post("/admin/deployments/nobody/enable", "").status()).isEqualTo(404);
    }

    @Test
    void aCanaryTakesItsShareThenRollsItselfBackUnseen() {
        configureModels(
                "{name: m, deployments: [{provider: a}, {provider: b, canary: {percent: 50, max-error-rate: 0.4, min-calls: 4}}]}",
                "");
        assertThat(answeringProviders(4)).containsExactly("a", "b", "a", "b");
        b.next(error(500, ""), error(400, "invalid_value"));

        assertThat(answeringProviders(4)).containsOnly("a");
        awaitDeploymentField("m@b", "/canary/state", "rolled_back");
        assertThat(answeringProviders(4)).containsOnly("a");

        admin.post("/admin/deployments/m@b/reset", "");
        assertThat(answeringProviders(2)).contains("b");
    }

    @ParameterizedTest
    @ValueSource(ints = {500, 401})
    void aCanaryThatIsShutOutByItsFirstFailureIsStillRolledBackAtMinCalls(int status) {
        configureModels(M_WITH_CANARY, "breaker: {failures: 1}");
        b.always(error(status, ""));

        assertThat(answeringProviders(4)).containsOnly("a");

        awaitDeploymentField("m@b", "/canary/state", "rolled_back");
        assertThat(b.requests()).hasSize(1);
    }

    @Test
    void aCanaryIsNotBlamedWhileNoDeploymentHasAKey() {
        configureModels(M_WITH_CANARY, "");
        a.always(error(401, ""));
        b.always(error(401, ""));

        for (int call = 0; call < 6; call++) {
            assertThat(client.chat("m").status()).isGreaterThanOrEqualTo(500);
        }

        assertThat(deploymentField("m@b", "/canary/state")).isNotEqualTo("rolled_back");
    }

    @Test
    void aDisabledCanaryIsNotJudged() {
        configureModels(M_WITH_CANARY, "");
        admin.post("/admin/deployments/m@b/disable", "");

        assertThat(answeringProviders(4)).containsOnly("a");

        assertThat(deploymentField("m@b", "/canary/calls")).isEqualTo("0");
    }
}
