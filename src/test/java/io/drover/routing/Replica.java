package io.drover.routing;

import io.drover.catalog.ConfigFile;
import io.drover.catalog.LiveConfig;
import io.drover.catalog.Snapshot;
import io.drover.conversation.Gist;
import io.drover.conversation.Operation;
import io.drover.limits.ManualTime;
import io.drover.resilience.DeploymentHealth;
import io.drover.resilience.Fleet;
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

/** A planner with state of its own, as each replica has. The provider a has two keys; b, c and d have one. */
final class Replica {

    private static final String PROVIDERS = """
            drover:
              providers:
                - {name: a, type: openai, base-url: "http://127.0.0.1/v1", api-keys: [a1, a2]}
                - {name: b, type: openai, base-url: "http://127.0.0.1/v1", api-keys: [b1]}
                - {name: c, type: openai, base-url: "http://127.0.0.1/v1", api-keys: [c1]}
                - {name: d, type: openai, base-url: "http://127.0.0.1/v1", api-keys: [d1]}
              models:
            """;

    final StoredState storedState = new StoredState();
    final Fleet fleet;
    private final Snapshot snapshot;
    private final Balancer balancer;
    private final Planner planner;

    Replica(String... models) {
        String yaml = PROVIDERS
                + Stream.of(models).map(model -> "    - " + model + "\n").collect(Collectors.joining());
        LiveConfig config = new LiveConfig(() -> ConfigFile.of("test", yaml), new StandardEnvironment());
        snapshot = config.current();
        fleet = new Fleet(config, new ManualTime(), event -> {});
        balancer = new Balancer(fleet);
        planner = new Planner(balancer, storedState, new Auto(config, fleet, new ManualTime()), new ManualTime());
    }

    static Demand call(@Nullable String session, @Nullable String continues) {
        return demand(Operation.GENERATE, 10, session, continues, any -> true);
    }

    static Demand demand(
            Operation operation,
            long tokens,
            @Nullable String session,
            @Nullable String continues,
            Predicate<String> allowed) {
        return new Demand(
                "m",
                operation,
                true,
                tokens,
                0,
                Set.of(),
                false,
                true,
                session,
                continues,
                "caller",
                allowed,
                allowed,
                null,
                new Wishes(null, 3, null, null),
                () -> new Gist("", "", 0, false));
    }

    List<Target> plan(Demand demand) {
        List<Target> targets = planner.plan(snapshot, demand).targets();
        balancer.used(targets.get(0));
        return targets;
    }

    /** The key of each target, in order. */
    List<String> keys(Demand demand) {
        return plan(demand).stream().map(target -> target.key().secret()).toList();
    }

    /** The key that each of so many calls would go to first. */
    List<String> firstKeys(int calls, IntFunction<@Nullable String> session) {
        return IntStream.range(0, calls)
                .mapToObj(i -> keys(call(session.apply(i), null)).get(0))
                .toList();
    }

    DeploymentHealth health(String deployment) {
        return fleet.health(snapshot.models().stream()
                .flatMap(model -> model.deployments().stream())
                .filter(each -> each.id().equals(deployment))
                .findFirst()
                .orElseThrow());
    }
}
