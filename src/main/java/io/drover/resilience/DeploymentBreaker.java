package io.drover.resilience;

import io.drover.common.CallFailure;
import io.drover.model.ResilienceSettings;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Resilience4j's breaker, set to open on so many provider faults in a row, and driven by hand. If one caller had all of
 * those faults, it keeps out that caller alone, until other callers have had as many.
 */
public final class DeploymentBreaker {
    /** Leave for one attempt. Only its first settlement counts, and none once the breaker has changed state. */
    public final class Permit {
        private final long issuedGeneration = generation;
        private final String caller;
        private final boolean exempt;
        private final boolean probe;
        private boolean settled;

        /** @param exempt whether it was let through although the breaker had no room for it */
        private Permit(String caller, boolean exempt) {
            this.caller = caller;
            this.exempt = exempt;
            this.probe = !exempt && breaker.getState() == CircuitBreaker.State.HALF_OPEN;
        }

        public boolean isProbe() {
            return probe;
        }

        /** @param failure absent after a success */
        public void settle(@Nullable CallFailure failure) {
            synchronized (DeploymentBreaker.this) {
                if (settled || issuedGeneration != generation) {
                    return;
                }
                if (failure != null && !failure.kind().isProviderFault()) {
                    release();
                    return;
                }
                settled = true;
                if (failure == null) {
                    onSuccess();
                } else if (exempt) {
                    faults.addExemptFault(settings.failures());
                } else {
                    faults.add(caller, failure.kind());
                    if (probe) {
                        breaker.transitionToOpenState();
                    } else {
                        breaker.onError(0, TimeUnit.NANOSECONDS, failure);
                    }
                }
            }
        }

        /** Gives the permit back, and counts the attempt neither way. */
        public void release() {
            synchronized (DeploymentBreaker.this) {
                if (!settled && issuedGeneration == generation && !exempt) {
                    breaker.releasePermission();
                }
                settled = true;
            }
        }

        private void onSuccess() {
            faults.clearExemptFaults();
            if (!exempt) {
                breaker.onSuccess(0, TimeUnit.NANOSECONDS);
            }
            if (breaker.getState() == CircuitBreaker.State.CLOSED) {
                faults.clear();
            }
        }
    }

    private final ConsecutiveFaults faults = new ConsecutiveFaults();
    private final ResilienceSettings.Breaker settings;
    private final Clock clock;
    private final CircuitBreaker breaker;
    private long generation;
    private volatile Instant changedAt;

    DeploymentBreaker(
            String name,
            ResilienceSettings.Breaker settings,
            Clock clock,
            Consumer<CircuitBreaker.StateTransition> onChange) {
        this.settings = settings;
        this.clock = clock;
        this.changedAt = clock.instant();
        // Every result is reported with a duration of zero, which is what turns slow calls off.
        this.breaker = CircuitBreaker.of(
                name,
                CircuitBreakerConfig.custom()
                        .slidingWindowSize(settings.failures())
                        // Each state caps this at its own window, so a half-open breaker waits for every probe.
                        .minimumNumberOfCalls(Math.max(settings.failures(), settings.halfOpenCalls()))
                        .failureRateThreshold(100)
                        .waitDurationInOpenState(settings.openFor())
                        .permittedNumberOfCallsInHalfOpenState(settings.halfOpenCalls())
                        .enableAutomaticTransitionFromOpenToHalfOpen()
                        .clock(clock)
                        .build());
        breaker.getEventPublisher().onStateTransition(event -> {
            // Every other change is made under this object's lock. This one may come on a timer's thread, just after a
            // probe was let in; voiding that probe's permit would leave the breaker half open for good.
            if (event.getStateTransition() != CircuitBreaker.StateTransition.OPEN_TO_HALF_OPEN) {
                changedAt = clock.instant();
                generation++;
            }
            onChange.accept(event.getStateTransition());
        });
    }

    synchronized Optional<Permit> tryAcquire(String caller) {
        if (breaker.tryAcquirePermission()) {
            return Optional.of(new Permit(caller, false));
        }
        return faults.isExempt(caller) ? Optional.of(new Permit(caller, true)) : Optional.empty();
    }

    /** {@code closed}, {@code open} or {@code half_open}. */
    public String state() {
        return breaker.getState().name().toLowerCase(Locale.ROOT);
    }

    boolean isOpen() {
        return breaker.getState() == CircuitBreaker.State.OPEN;
    }

    Duration timeUntilProbe() {
        return isOpen() ? Duration.between(clock.instant(), changedAt.plus(settings.openFor())) : Duration.ofSeconds(1);
    }

    synchronized void reset() {
        faults.clear();
        generation++;
        // Unlike its reset(), this also cancels the timer of an open breaker.
        breaker.transitionToClosedState();
    }

    ResilienceSettings.Breaker settings() {
        return settings;
    }
}
