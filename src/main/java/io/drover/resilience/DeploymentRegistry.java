package io.drover.resilience;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.drover.alerts.Alert;
import io.drover.common.Operation;
import io.drover.common.RateLimits;
import io.drover.config.ConfigSnapshot;
import io.drover.config.LiveConfig;
import io.drover.limits.LimitSpec;
import io.drover.limits.MonotonicClock;
import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.provider.ProviderKey;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;
import reactor.core.scheduler.Schedulers;

/** The live state of every deployment and provider key on this replica. */
@Component
public final class DeploymentRegistry {
    /** Two models that are one model at the provider share its quota there, unless they are given different limits. */
    private record QuotaName(String provider, String upstreamModel, String key, RateLimits limits) {
        static QuotaName of(Deployment deployment, ProviderKey key) {
            return new QuotaName(
                    deployment.provider().name(), deployment.upstreamModel(), key.id(), deployment.limits());
        }
    }

    private static final Logger log = LoggerFactory.getLogger(DeploymentRegistry.class);

    /** Callers can make up any number of {@code provider/model} names. */
    private static final int MOST_UNCONFIGURED = 1000;

    private final Clock clock;
    private final ApplicationEventPublisher events;
    private final ProviderKeyCooldown keys;
    private final boolean sharesQuotas;
    private final Cache<String, DeploymentHealth> otherHealth = bounded();
    private final Cache<QuotaName, ProviderQuota> otherQuotas = bounded();
    private final Cache<String, HedgeBudget> hedges = bounded();
    private volatile Map<String, DeploymentHealth> health = Map.of();
    private volatile Map<QuotaName, ProviderQuota> quotas = Map.of();

    public DeploymentRegistry(
            LiveConfig config, @Qualifier(MonotonicClock.NAME) Clock clock, ApplicationEventPublisher events) {
        this.clock = clock;
        this.events = events;
        this.sharesQuotas = config.current().settings().redisUrl() != null;
        this.keys = new ProviderKeyCooldown(clock, this::announce);
        config.addListener(next -> () -> follow(next));
    }

    public DeploymentHealth health(Deployment deployment) {
        DeploymentHealth known = health.get(deployment.id());
        return known != null ? known : otherHealth.get(deployment.id(), id -> newHealth(deployment));
    }

    public ProviderQuota quota(Deployment deployment, ProviderKey key) {
        QuotaName name = QuotaName.of(deployment, key);
        ProviderQuota known = quotas.get(name);
        return known != null ? known : otherQuotas.get(name, this::newQuota);
    }

    /** Providers limit token counting apart from the model itself. */
    public ProviderQuota quota(Target target, Operation operation) {
        return operation == Operation.COUNT_TOKENS
                ? otherQuotas.get(
                        new QuotaName(target.provider().name(), "", target.key().id(), RateLimits.NONE), this::newQuota)
                : quota(target);
    }

    public ProviderQuota quota(Target target) {
        return quota(target.deployment(), target.key());
    }

    /** What must also be taken from the quota that replicas share; empty if there is none. */
    public List<LimitSpec> sharedQuota(Target target) {
        RateLimits limits = target.deployment().limits();
        return !sharesQuotas || limits.equals(RateLimits.NONE)
                ? List.of()
                : List.of(new LimitSpec(
                        "quota:%s:%s:%s/%s/%s"
                                .formatted(
                                        target.account(),
                                        target.deployment().upstreamModel(),
                                        limits.rpm(),
                                        limits.tpm(),
                                        limits.maxConcurrent()),
                        "It",
                        limits));
    }

    /** Whether a call would be let through to it, on one key or another. */
    public boolean isServing(Model model, Deployment deployment) {
        return health(deployment).isInService()
                && deployment.provider().keys().stream()
                        .anyMatch(key -> !keys.isSittingOut(new Target(model, deployment, key, true)));
    }

    public ProviderKeyCooldown keys() {
        return keys;
    }

    public HedgeBudget hedges(Model model) {
        return hedges.get(model.name(), name -> new HedgeBudget());
    }

    /** Closes the breaker, restarts the canary, and lets keys that were set aside try again. */
    public void reset(Model model, Deployment deployment) {
        health(deployment).reset();
        deployment.provider().keys().forEach(key -> keys.clear(new Target(model, deployment, key, true)));
    }

    private void follow(ConfigSnapshot next) {
        Map<String, DeploymentHealth> nextHealth = new HashMap<>();
        Map<QuotaName, ProviderQuota> nextQuotas = new HashMap<>();
        for (Model model : next.models()) {
            for (Deployment deployment : model.deployments()) {
                DeploymentHealth kept = health.get(deployment.id());
                nextHealth
                        .computeIfAbsent(
                                deployment.id(),
                                id -> kept != null && kept.isOf(deployment) ? kept : newHealth(deployment))
                        .follow(deployment);
                for (ProviderKey key : deployment.provider().keys()) {
                    nextQuotas.computeIfAbsent(
                            QuotaName.of(deployment, key),
                            name -> quotas.containsKey(name) ? quotas.get(name) : newQuota(name));
                }
            }
        }
        health = nextHealth;
        quotas = nextQuotas;
    }

    private DeploymentHealth newHealth(Deployment deployment) {
        return new DeploymentHealth(deployment, clock, this::announce);
    }

    private ProviderQuota newQuota(QuotaName name) {
        // A request that is counted here cannot be refunded when the shared quota refuses it, so only that one counts
        // them.
        RateLimits limits = name.limits();
        return new ProviderQuota(
                sharesQuotas ? new RateLimits(null, limits.tpm(), limits.maxConcurrent()) : limits,
                clock,
                Schedulers.parallel());
    }

    private void announce(Alert alert) {
        log.warn("{}", alert.text());
        events.publishEvent(alert);
    }

    private static <K, V> Cache<K, V> bounded() {
        return Caffeine.newBuilder()
                .maximumSize(MOST_UNCONFIGURED)
                .executor(Runnable::run)
                .build();
    }
}
