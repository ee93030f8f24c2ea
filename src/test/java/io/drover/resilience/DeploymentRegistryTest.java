package io.drover.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.config.ConfigFile;
import io.drover.config.LiveConfig;
import io.drover.limits.ManualTime;
import org.junit.jupiter.api.Test;
import org.springframework.core.env.StandardEnvironment;

/** Tests what happens to a deployment's state after a reload and as time passes. */
class DeploymentRegistryTest {
    private final ManualTime time = new ManualTime();
    private String deployments = "{provider: p, model: old}, {provider: p, model: new}";
    private final LiveConfig config =
            new LiveConfig(() -> ConfigFile.of("test", """
                    drover.providers: [{name: p, type: openai, api-keys: [k]}]
                    drover.models: [{name: m, deployments: [%s]}]
                    """.formatted(deployments)), new StandardEnvironment());
    private final DeploymentRegistry deploymentRegistry = new DeploymentRegistry(config, time, event -> {});

    @Test
    void aDeploymentStaysDisabledOverAReloadButOneThatTakesItsPlaceIsNot() {
        first().setDisabled(true);

        reloadWith("{provider: p, model: old, weight: 2}, {provider: p, model: new}");
        assertThat(first().isDisabled()).isTrue();

        reloadWith("{provider: p, model: new}");
        assertThat(first().isDisabled()).isFalse();
    }

    @Test
    void anOldLatencyIsStillShownButIsNotRecentAndIsNotAveragedIn() {
        first().recordLatency(true, 9000);
        time.advance(299_000);
        assertThat(first().recentLatencyMillis(true)).hasValue(9000);

        time.advance(1000);
        assertThat(first().recentLatencyMillis(true)).isEmpty();
        assertThat(first().latencyMillis(true)).hasValue(9000);

        first().recordLatency(true, 100);
        assertThat(first().recentLatencyMillis(true)).hasValue(100);
    }

    private void reloadWith(String next) {
        deployments = next;
        config.reload();
    }

    private DeploymentHealth first() {
        return deploymentRegistry.health(
                config.current().models().get(0).deployments().get(0));
    }
}
