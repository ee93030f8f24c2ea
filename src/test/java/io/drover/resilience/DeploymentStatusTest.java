package io.drover.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.FailureKind;
import io.drover.config.ConfigFile;
import io.drover.config.LiveConfig;
import io.drover.limits.ManualTime;
import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.resilience.DeploymentStatus.State;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.springframework.core.env.StandardEnvironment;

/** Tests which state a deployment's recent calls give it. */
class DeploymentStatusTest {
    private final ManualTime time = new ManualTime();
    private final LiveConfig config = new LiveConfig(() -> ConfigFile.of("test", """
            drover.providers: [{name: p, type: openai, api-keys: [k]}]
            drover.models: [{name: m, deployments: [{provider: p}]}]
            """), new StandardEnvironment());
    private final DeploymentRegistry registry = new DeploymentRegistry(config, time, event -> {});
    private final Model model = config.current().models().get(0);
    private final Deployment deployment = model.deployments().get(0);
    private final RecentCalls calls = registry.health(deployment).recentCalls();

    @Test
    void aDeploymentFailsRecoversAndBecomesIdle() {
        fail("one", FailureKind.MODEL_MISSING, 1);
        assertThat(state()).isEqualTo(State.DEGRADED);
        fail("one", FailureKind.MODEL_MISSING, 2);
        assertThat(state()).isEqualTo(State.FAILING);
        succeed("one", 2);
        assertThat(state()).isEqualTo(State.DEGRADED);
        succeed("one", 1);
        assertThat(state()).isEqualTo(State.HEALTHY);

        time.advance(15 * 60_000);
        assertThat(state()).isEqualTo(State.IDLE);
        assertThat(calls.lastError()).isNotNull();
    }

    @Test
    void failuresThatComeAndGoAreNotHealthy() {
        fail("one", FailureKind.SERVER_ERROR, 1);
        succeed("one", 3);
        fail("one", FailureKind.SERVER_ERROR, 1);
        succeed("one", 3);

        assertThat(state()).isEqualTo(State.DEGRADED);
    }

    @Test
    void oneCallerCannotMakeItFailWhileAnotherIsServed() {
        succeed("other", 1);
        succeed("one", 1);
        fail("one", FailureKind.KEY_FORBIDDEN, 30);
        assertThat(state()).isEqualTo(State.DEGRADED);

        fail("other", FailureKind.KEY_FORBIDDEN, 1);
        assertThat(state()).isEqualTo(State.FAILING);
    }

    @Test
    void aFailureToConnectIsNeverTheCallers() {
        succeed("other", 1);
        fail("one", FailureKind.UNREACHABLE, 3);

        assertThat(state()).isEqualTo(State.FAILING);
    }

    @Test
    void oneCallCountsOnce() {
        for (int i = 0; i < 5; i++) {
            calls.begin("call", "one").fail(error(FailureKind.SERVER_ERROR));
        }

        assertThat(DeploymentStatus.of(model, deployment, registry).reason()).isEqualTo("Its last call failed.");
    }

    @Test
    void callsThatStillWaitCountOnceTheyAreOverdue() {
        for (int i = 0; i < 3; i++) {
            calls.begin("call-" + i, "one");
        }
        assertThat(state()).isEqualTo(State.IDLE);
        time.advance(11_000);
        assertThat(state()).isEqualTo(State.DEGRADED);
        time.advance(120_000);
        assertThat(state()).isEqualTo(State.FAILING);

        succeed("one", 1);
        assertThat(state()).isEqualTo(State.HEALTHY);
    }

    @Test
    void callersWhoGiveUpCountOnlyAfterAnUnusualWaitAndInNumbers() {
        repeat(1, "one", 20_000, RecentCalls.Entry::succeed);

        giveUpAfter(30_000, 5);
        giveUpAfter(50_000, 2);
        assertThat(state()).isEqualTo(State.HEALTHY);
        giveUpAfter(50_000, 1);
        assertThat(state()).isEqualTo(State.FAILING);
    }

    private void giveUpAfter(long millis, int times) {
        repeat(times, "one", millis, entry -> entry.abandon(error(FailureKind.TIMEOUT)));
    }

    private void succeed(String caller, int times) {
        repeat(times, caller, 0, RecentCalls.Entry::succeed);
    }

    private void fail(String caller, FailureKind kind, int times) {
        repeat(times, caller, 0, entry -> entry.fail(error(kind)));
    }

    private void repeat(int times, String caller, long waitMillis, Consumer<RecentCalls.Entry> ending) {
        for (int i = 0; i < times; i++) {
            RecentCalls.Entry entry = calls.begin(UUID.randomUUID().toString(), caller);
            time.advance(waitMillis);
            entry.stopWaiting();
            ending.accept(entry);
        }
    }

    private RecentCalls.LastError error(FailureKind kind) {
        return new RecentCalls.LastError(kind, null, false, time.instant());
    }

    private State state() {
        return DeploymentStatus.of(model, deployment, registry).state();
    }
}
