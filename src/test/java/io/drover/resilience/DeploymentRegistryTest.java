package io.drover.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.config.ConfigFile;
import io.drover.config.LiveConfig;
import io.drover.limits.ManualTime;
import io.drover.model.Deployment;
import java.util.List;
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
    void disablingFollowsADeploymentWhileItsIdGrowsAndShrinks() {
        reloadWith("{provider: p, model: old}");
        assertThat(ids(false)).containsExactly("m@p");
        first().setDisabled(true);

        reloadWith("{provider: P, model: a/b}, {provider: p, model: old}");
        assertThat(ids(false)).containsExactly("m@p~a_b");
        assertThat(ids(true)).containsExactly("m@p~old");

        reloadWith("{provider: p, model: old, api: responses}, {provider: p, model: old}");
        List<String> disabled = ids(true);
        assertThat(first().isDisabled()).isFalse();
        assertThat(disabled).singleElement().asString().matches("m@p~old~[0-9a-f]{6}");
        reloadWith("{provider: p, model: old}, {provider: p, model: old, api: responses}");
        assertThat(first().isDisabled()).isTrue();
        assertThat(ids(true)).isEqualTo(disabled);

        reloadWith("{provider: p, model: old}");
        reloadWith("{provider: p, model: old, weight: 3}");
        assertThat(ids(true)).containsExactly("m@p");
    }

    @Test
    void entriesThatAreAlikeInEverythingStillHaveIdsOfTheirOwn() {
        reloadWith("{provider: p}, {provider: p}");

        assertThat(ids(false)).hasSize(2).doesNotHaveDuplicates();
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

    private List<String> ids(boolean disabled) {
        return config.current().models().get(0).deployments().stream()
                .filter(each -> deploymentRegistry.health(each).isDisabled() == disabled)
                .map(Deployment::id)
                .toList();
    }

    private DeploymentHealth first() {
        return deploymentRegistry.health(
                config.current().models().get(0).deployments().get(0));
    }
}
