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
 * Provider keys that were refused. Each sits out for the breaker's {@code open-for}; then one call probes it. A refusal may
 * be about one request, so the key sits out for other callers only once a second caller has been refused with it.
 */
public final class ProviderKeyCooldown {
    /** @param onlyCaller absent if it holds for all callers */
    private record Seat(
            FailureKind reason, Instant until, @Nullable String onlyCaller) {

        boolean holdsFor(String caller) {
            return onlyCaller == null || onlyCaller.equals(caller);
        }
    }

    private final Clock clock;
    private final Consumer<Alert> incidents;
    private final Cache<String, Seat> seats =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

    ProviderKeyCooldown(Clock clock, Consumer<Alert> incidents) {
        this.clock = clock;
        this.incidents = incidents;
    }

    /** @throws CallFailure if the target's key is sitting out */
    public void admit(Target target, String caller) {
        for (String name : seatNames(target)) {
            Seat seat = seats.getIfPresent(name);
            boolean mayProbe = seat == null
                    || !seat.holdsFor(caller)
                    || (clock.instant().isAfter(seat.until())
                            && seats.asMap().replace(name, seat, seat(target, seat.reason(), seat.onlyCaller())));
            if (!mayProbe) {
                throw FailureKind.KEY_SET_ASIDE.because("Drover's key for it is set aside: "
                        + inWords(requireNonNull(seat).reason()) + ".");
            }
        }
    }

    /** @param failure absent after a success */
    public void record(Target target, String caller, @Nullable FailureKind failure) {
        if (failure == null || failure == FailureKind.BAD_REQUEST || failure == FailureKind.RATE_LIMITED) {
            seatNames(target)
                    .forEach(name -> seats.asMap()
                            .computeIfPresent(name, (unused, seat) -> seat.holdsFor(caller) ? null : seat));
        } else if (failure == FailureKind.KEY_REFUSED || failure == FailureKind.OUT_OF_MONEY) {
            setAside(target.account(), target, caller, failure);
        } else if (failure == FailureKind.KEY_FORBIDDEN) {
            // A 403 may be about one model.
            setAside(atDeployment(target), target, caller, failure);
        }
    }

    /** False again once it is due for its probe, since only a call can find out that it works. */
    public boolean isSittingOut(Target target) {
        return seatNames(target).stream()
                .map(seats::getIfPresent)
                .anyMatch(seat -> seat != null && !clock.instant().isAfter(seat.until()));
    }

    public Optional<FailureKind> reasonFor(Target target) {
        return seatNames(target).stream()
                .map(seats::getIfPresent)
                .filter(Objects::nonNull)
                .map(Seat::reason)
                .findFirst();
    }

    void clear(Target target) {
        seats.invalidateAll(seatNames(target));
    }

    private void setAside(String name, Target target, String caller, FailureKind reason) {
        Seat before = seats.getIfPresent(name);
        Seat seat = seat(target, reason, before == null || caller.equals(before.onlyCaller()) ? caller : null);
        if (seats.asMap().put(name, seat) == null) {
            incidents.accept(new Alert(
                    Alert.Kind.PROVIDER_KEY_IN_COOLDOWN,
                    name,
                    "Key %s of the provider %s is set aside: %s."
                            .formatted(target.key().id(), target.provider().name(), inWords(reason))));
        }
    }

    private Seat seat(Target target, FailureKind reason, @Nullable String onlyCaller) {
        return new Seat(
                reason, clock.instant().plus(target.deployment().breaker().openFor()), onlyCaller);
    }

    private List<String> seatNames(Target target) {
        return seats.estimatedSize() == 0 ? List.of() : List.of(target.account(), atDeployment(target));
    }

    private static String atDeployment(Target target) {
        return target.deployment().id() + " " + target.key().id();
    }

    private static String inWords(FailureKind reason) {
        return reason == FailureKind.OUT_OF_MONEY ? "its account is out of money" : "the provider refused it";
    }
}
