package io.drover.routing;

import io.drover.common.Operation;
import io.drover.common.PromptExcerpt;
import io.drover.config.ConfigFile;
import io.drover.config.ConfigSnapshot;
import io.drover.config.LiveConfig;
import io.drover.limits.ManualTime;
import io.drover.resilience.DeploymentHealth;
import io.drover.resilience.DeploymentRegistry;
import io.drover.resilience.Target;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.StandardEnvironment;

/**
 * A route planner with its own state, as each replica has. The provider a has two keys; b, c and d
 * have one each.
 */
final class PlannerFixture {

    private static final String PROVIDERS = """
            drover:
              providers:
                - {name: a, type: openai, base-url: "http://127.0.0.1/v1", api-keys: [a1, a2]}
                - {name: b, type: openai, base-url: "http://127.0.0.1/v1", api-keys: [b1]}
                - {name: c, type: openai, base-url: "http://127.0.0.1/v1", api-keys: [c1]}
                - {name: d, type: openai, base-url: "http://127.0.0.1/v1", api-keys: [d1]}
              models:
            """;

    final DeploymentRegistry deployments;
    private final ConfigSnapshot snapshot;
    private final LoadBalancer balancer;
    private final RoutePlanner planner;

    PlannerFixture(String... models) {
        String yaml = PROVIDERS
                + Stream.of(models).map(model -> "    - " + model + "\n").collect(Collectors.joining());
        LiveConfig config = new LiveConfig(() -> ConfigFile.of("test", yaml), new StandardEnvironment());
        snapshot = config.current();
        deployments = new DeploymentRegistry(config, new ManualTime(), event -> {});
        balancer = new LoadBalancer(deployments);
        planner = new RoutePlanner(balancer, new AutoRouter(config, deployments, new ManualTime()));
    }

    static RoutingRequest call(@Nullable String session, @Nullable String continuedId) {
        return routingRequest(Operation.GENERATE, 10, session, continuedId, any -> true);
    }

    static RoutingRequest routingRequest(
            Operation operation,
            long tokens,
            @Nullable String session,
            @Nullable String continuedId,
            Predicate<String> allowed) {
        return new RoutingRequest(
                "m",
                operation,
                true,
                tokens,
                0,
                Set.of(),
                false,
                true,
                session,
                continuedId,
                "caller",
                allowed,
                allowed,
                null,
                new RoutingHints(null, 3, null, null),
                () -> new PromptExcerpt("", "", 0, false));
    }

    List<Target> plan(RoutingRequest request) {
        List<Target> targets =
                planner.plan(snapshot, request, RejectionListener.NONE).targets();
        balancer.onUsed(targets.get(0));
        return targets;
    }

    /** Returns the provider key of each planned target, in order. */
    List<String> keys(RoutingRequest request) {
        return plan(request).stream().map(target -> target.key().secret()).toList();
    }

    /** Plans {@code calls} calls, and returns the provider key that each would try first. */
    List<String> firstKeys(int calls, IntFunction<@Nullable String> session) {
        return IntStream.range(0, calls)
                .mapToObj(i -> keys(call(session.apply(i), null)).get(0))
                .toList();
    }

    DeploymentHealth health(String deployment) {
        return deployments.health(snapshot.models().stream()
                .flatMap(model -> model.deployments().stream())
                .filter(each -> each.id().equals(deployment))
                .findFirst()
                .orElseThrow());
    }
}
