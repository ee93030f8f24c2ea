package io.drover.resilience;

import io.drover.config.LiveConfig;
import io.drover.model.Deployment;
import io.drover.model.Model;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.ReactiveHealthIndicator;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Reports the state of every deployment in Actuator's health details and metrics. A failing
 * provider never makes this replica unhealthy.
 */
@Component("deployments")
class DeploymentHealthIndicator implements ReactiveHealthIndicator {
    private static final List<String> STATES = List.of("closed", "open", "half_open");

    private final LiveConfig config;
    private final DeploymentRegistry deployments;

    DeploymentHealthIndicator(LiveConfig config, DeploymentRegistry deployments, MeterRegistry meters) {
        this.config = config;
        this.deployments = deployments;
        MultiGauge breakers = MultiGauge.builder("drover.breaker.state")
                .description("1 for the state that a deployment's breaker is in")
                .register(meters);
        MultiGauge queues = MultiGauge.builder("drover.queue.waiting")
                .description("Calls waiting for a deployment's quota")
                .register(meters);
        config.addListener(next -> () -> {
            List<MultiGauge.Row<?>> states = new ArrayList<>();
            List<MultiGauge.Row<?>> waiting = new ArrayList<>();
            for (Model model : next.models()) {
                for (Deployment deployment : model.deployments()) {
                    Tags tags = Tags.of(
                            "model",
                            model.metricLabel(),
                            "provider",
                            deployment.provider().name(),
                            "deployment",
                            deployment.id());
                    STATES.forEach(state -> states.add(MultiGauge.Row.of(
                            tags.and("state", state), () -> stateOf(deployment).equals(state) ? 1 : 0)));
                    waiting.add(MultiGauge.Row.of(tags, () -> waitingFor(deployment)));
                }
            }
            breakers.register(states, true);
            queues.register(waiting, true);
        });
    }

    @Override
    public Mono<Health> health() {
        return Mono.fromSupplier(() -> {
            Health.Builder health = Health.up();
            config.current().models().stream()
                    .flatMap(model -> model.deployments().stream())
                    .forEach(deployment -> health.withDetail(
                            deployment.id(),
                            deployments.health(deployment).isDisabled() ? "disabled" : stateOf(deployment)));
            return health.build();
        });
    }

    private String stateOf(Deployment deployment) {
        return deployments.health(deployment).breaker().state();
    }

    /**
     * Returns the length of the longest queue, because a call waits in the queues of all keys at
     * once.
     */
    private int waitingFor(Deployment deployment) {
        return deployment.provider().keys().stream()
                .mapToInt(key -> deployments.quota(deployment, key).queue().size())
                .max()
                .orElse(0);
    }
}
