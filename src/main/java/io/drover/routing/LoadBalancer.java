package io.drover.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.drover.common.Digests;
import io.drover.common.Ids;
import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.provider.Provider;
import io.drover.provider.ProviderKey;
import io.drover.resilience.DeploymentRegistry;
import io.drover.resilience.Target;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Orders a model's deployments, and each deployment's keys, to spread calls among them. */
@Component
public final class LoadBalancer {
    /**
     * With {@code balance: latency}, one call in this many goes to a slower deployment, so that its latency stays
     * measured.
     */
    private static final int EXPLORATION_INTERVAL_CALLS = 20;

    private final DeploymentRegistry deployments;
    private final Cache<String, WeightedRoundRobin> roundRobins =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();
    private final Map<String, AtomicInteger> nextKeyIndexes = new ConcurrentHashMap<>();

    LoadBalancer(DeploymentRegistry deployments) {
        this.deployments = deployments;
    }

    /**
     * Advances the provider's key rotation. The rotation advances when a key is used and not when it is planned,
     * because unused fallbacks would otherwise skip keys.
     */
    public void onUsed(Target target) {
        List<ProviderKey> keys = target.provider().keys();
        if (keys.size() > 1) {
            nextKeyIndex(target.provider()).set(keys.indexOf(target.key()) + 1);
        }
    }

    /**
     * Returns the model's targets in the order in which to try them.
     *
     * @param firstChoice false for a fallback, which does not advance the rotation because it is planned far more often
     *     than it is used
     */
    List<Target> orderTargets(Model model, boolean namedByCaller, boolean firstChoice, RoutingRequest request) {
        List<Target> targets = new ArrayList<>();
        for (Deployment deployment : orderDeployments(model, firstChoice, request)) {
            for (ProviderKey key : orderKeys(deployment, request.session())) {
                targets.add(new Target(model, deployment, key, namedByCaller));
            }
        }
        if (targets.size() > 1) {
            // Most of a session's prompt is in the provider's cache, and does not count against the key's quota.
            long needed = request.session() == null ? request.inputTokens() : 0;
            Set<Target> shortOfQuota = Collections.newSetFromMap(new IdentityHashMap<>());
            targets.stream()
                    .filter(target -> deployments.quota(target).isShortOf(needed))
                    .forEach(shortOfQuota::add);
            targets.sort(Comparator.comparing(shortOfQuota::contains));
        }
        return targets;
    }

    private List<Deployment> orderDeployments(Model model, boolean firstChoice, RoutingRequest request) {
        List<Deployment> order = new ArrayList<>(model.deployments());
        order.removeIf(deployment -> deployment.canary() != null
                || !request.allowsProvider().test(deployment.provider().name()));
        String session = request.session();
        if (order.size() > 1) {
            if (session == null && model.balance() == Model.Balance.LATENCY) {
                sortByLatency(order, request.stream());
                if (firstChoice) {
                    explore(order, roundRobinOf(model).nextCall());
                }
            } else if (session != null || !firstChoice) {
                String seed = session == null ? Ids.next("") : session;
                order.sort(Comparator.comparingDouble(
                        deployment -> -Math.log(rendezvousHash(seed, deployment.id())) / deployment.weight()));
            } else {
                roundRobinOf(model)
                        .sortByWeight(
                                order,
                                deployment -> deployments.health(deployment).isInService());
            }
        }
        if (firstChoice && model.deployments().size() > order.size()) {
            addCanaries(order, model, request);
        }
        return order;
    }

    private void addCanaries(List<Deployment> order, Model model, RoutingRequest request) {
        boolean canaryIsFirst = false;
        for (Deployment canary : model.deployments()) {
            if (canary.canary() == null
                    || !request.allowsProvider().test(canary.provider().name())) {
                continue;
            }
            if (!canaryIsFirst && isCanarySelected(canary, request.session())) {
                order.add(0, canary);
                canaryIsFirst = true;
            } else if (request.continuedId() != null
                    && order.stream().noneMatch(other -> other.provider().equals(canary.provider()))) {
                // The canary may have stored the response that this call continues, in which case no other provider has
                // it.
                order.add(canary);
            }
        }
    }

    private boolean isCanarySelected(Deployment deployment, @Nullable String session) {
        return deployments
                .health(deployment)
                .canary()
                .filter(trial -> session == null
                        ? trial.selectsNextCall()
                        : trial.selectsSession(rendezvousHash(session, deployment.id())))
                .isPresent();
    }

    /** Sorts the fastest deployment first. An unmeasured deployment counts as the fastest, so that it gets measured. */
    private void sortByLatency(List<Deployment> order, boolean stream) {
        Map<String, Double> millis = new HashMap<>();
        order.forEach(deployment -> millis.put(
                deployment.id(),
                deployments.health(deployment).latencyMillis(stream).orElse(0)));
        order.sort(Comparator.<Deployment, Boolean>comparing(deployment -> deployment.weight() == 0)
                .thenComparingDouble(deployment -> millis.getOrDefault(deployment.id(), 0.0)));
    }

    /** Occasionally moves a slower deployment to the front. Standbys stay at the end of {@code order}. */
    private static void explore(List<Deployment> order, long call) {
        long slower =
                order.stream().filter(deployment -> deployment.weight() > 0).count() - 1;
        if (slower > 0 && call % EXPLORATION_INTERVAL_CALLS == 0) {
            order.add(0, order.remove(1 + (int) (call / EXPLORATION_INTERVAL_CALLS % slower)));
        }
    }

    private List<ProviderKey> orderKeys(Deployment deployment, @Nullable String session) {
        if (deployment.provider().keys().size() == 1) {
            return deployment.provider().keys();
        }
        List<ProviderKey> keys = new ArrayList<>(deployment.provider().keys());
        if (session == null) {
            Collections.rotate(keys, -nextKeyIndex(deployment.provider()).get());
        } else {
            keys.sort(Comparator.comparingDouble(key -> rendezvousHash(session, key.id())));
        }
        return keys;
    }

    private WeightedRoundRobin roundRobinOf(Model model) {
        return roundRobins.get(model.name(), name -> new WeightedRoundRobin());
    }

    private AtomicInteger nextKeyIndex(Provider provider) {
        return nextKeyIndexes.computeIfAbsent(provider.name(), name -> new AtomicInteger());
    }

    /** Returns a number between 0 and 1 that every replica computes alike, without shared state. */
    private static double rendezvousHash(String session, String candidateId) {
        long bits = ByteBuffer.wrap(Digests.sha256((session + "\n" + candidateId).getBytes(UTF_8)))
                        .getLong()
                >>> 12;
        return (bits + 0.5) / (1L << 52);
    }
}
