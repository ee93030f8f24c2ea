package io.drover.resilience;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.drover.alerts.Alert;
import io.drover.common.FailureKind;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts a provider key in cooldown after the provider has refused it. The cooldown lasts for the
 * breaker's {@code open-for}, after which one call probes the key.
 *
 * <p>A refusal may be caused by one request, so the cooldown applies to other callers only after a
 * second caller has been refused with the key.
 */
public final class ProviderKeyCooldown {
    /**
     * @param onlyCaller the caller to whom the cooldown applies, or null if it applies to all
     * callers
     */
    private record Cooldown(
            FailureKind reason, Instant until, @Nullable String onlyCaller) {

        boolean appliesTo(String caller) {
            return onlyCaller == null || onlyCaller.equals(caller);
        }
    }

    private final Clock clock;
    private final Consumer<Alert> alerts;
    private final Cache<String, Cooldown> cooldowns =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

    ProviderKeyCooldown(Clock clock, Consumer<Alert> alerts) {
        this.clock = clock;
        this.alerts = alerts;
    }

    /**
     * @throws CallFailure if the target's key is in cooldown for this caller
     */
    public void admit(Target target, String caller) {
        for (String scope : scopesOf(target)) {
            Cooldown cooldown = cooldowns.getIfPresent(scope);
            boolean admitted = cooldown == null
                    || !cooldown.appliesTo(caller)
                    || (clock.instant().isAfter(cooldown.until())
                            && cooldowns
                                    .asMap()
                                    .replace(
                                            scope,
                                            cooldown,
                                            newCooldown(target, cooldown.reason(), cooldown.onlyCaller())));
            if (!admitted) {
                throw FailureKind.KEY_SET_ASIDE.because("Drover's key for it is set aside: "
                        + describe(requireNonNull(cooldown).reason()) + ".");
            }
        }
    }

    /**
     * Starts or ends a cooldown according to an attempt's result.
     *
     * @param failure null after a success
     */
    public void record(Target target, String caller, @Nullable FailureKind failure) {
        if (failure == null || failure == FailureKind.BAD_REQUEST || failure == FailureKind.RATE_LIMITED) {
            scopesOf(target)
                    .forEach(scope -> cooldowns
                            .asMap()
                            .computeIfPresent(
                                    scope, (unused, cooldown) -> cooldown.appliesTo(caller) ? null : cooldown));
        } else if (failure == FailureKind.KEY_REFUSED || failure == FailureKind.OUT_OF_MONEY) {
            startCooldown(target.account(), target, caller, failure);
        } else if (failure == FailureKind.KEY_FORBIDDEN) {
            // A 403 may concern only one model, so the key stays in use for other deployments.
            startCooldown(deploymentScope(target), target, caller, failure);
        }
    }

    /**
     * Returns whether the key is in cooldown. The result is false once a probe is due, because only
     * a call can show that the key works again.
     */
    public boolean isInCooldown(Target target) {
        return scopesOf(target).stream()
                .map(cooldowns::getIfPresent)
                .anyMatch(cooldown -> cooldown != null && !clock.instant().isAfter(cooldown.until()));
    }

    public Optional<FailureKind> reasonFor(Target target) {
        return scopesOf(target).stream()
                .map(cooldowns::getIfPresent)
                .filter(Objects::nonNull)
                .map(Cooldown::reason)
                .findFirst();
    }

    boolean appliesToEveryCaller(Target target) {
        return scopesOf(target).stream()
                .map(cooldowns::getIfPresent)
                .anyMatch(cooldown -> cooldown != null && cooldown.onlyCaller() == null);
    }

    void clear(Target target) {
        cooldowns.invalidateAll(scopesOf(target));
    }

    private void startCooldown(String scope, Target target, String caller, FailureKind reason) {
        Cooldown before = cooldowns.getIfPresent(scope);
        Cooldown cooldown =
                newCooldown(target, reason, before == null || caller.equals(before.onlyCaller()) ? caller : null);
        if (cooldowns.asMap().put(scope, cooldown) == null) {
            alerts.accept(new Alert(
                    Alert.Kind.PROVIDER_KEY_IN_COOLDOWN,
                    scope,
                    "Key %s of the provider %s is set aside: %s."
                            .formatted(target.key().id(), target.provider().name(), describe(reason))));
        }
    }

    private Cooldown newCooldown(Target target, FailureKind reason, @Nullable String onlyCaller) {
        return new Cooldown(
                reason, clock.instant().plus(target.deployment().breaker().openFor()), onlyCaller);
    }

    private List<String> scopesOf(Target target) {
        return cooldowns.estimatedSize() == 0 ? List.of() : List.of(target.account(), deploymentScope(target));
    }

    private static String deploymentScope(Target target) {
        return target.deployment().id() + " " + target.key().id();
    }

    private static String describe(FailureKind reason) {
        return reason == FailureKind.OUT_OF_MONEY ? "its account is out of money" : "the provider refused it";
    }
}
