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
 * The circuit breaker of one deployment. It wraps a Resilience4j breaker that opens after a set
 * number of consecutive provider faults. If one caller had all of those faults, the breaker refuses
 * only that caller, until other callers have had as many.
 */
public final class DeploymentBreaker {
    /**
     * Permission for one attempt. Only the first result reported to a permit counts, and no result
     * counts once the breaker has changed state.
     */
    public final class Permit {
        private final long issuedGeneration = generation;
        private final String caller;
        private final boolean exempt;
        private final boolean probe;
        private boolean settled;

        /**
         * @param exempt whether the caller was let through although the wrapped breaker refused the
         * attempt
         */
        private Permit(String caller, boolean exempt) {
            this.caller = caller;
            this.exempt = exempt;
            this.probe = !exempt && breaker.getState() == CircuitBreaker.State.HALF_OPEN;
        }

        public boolean isProbe() {
            return probe;
        }

        /**
         * Reports the attempt's result.
         *
         * @param failure null after a success
         */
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

        /** Releases the permit without counting the attempt as a success or a failure. */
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

    private final SingleCallerFaultTracker faults = new SingleCallerFaultTracker();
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
        // Every result is reported with a duration of zero, which turns off the detection of slow calls.
        this.breaker = CircuitBreaker.of(
                name,
                CircuitBreakerConfig.custom()
                        .slidingWindowSize(settings.failures())
                        // Each state caps this number at its own window size, so a half-open
                        // breaker waits for every probe.
                        .minimumNumberOfCalls(Math.max(settings.failures(), settings.halfOpenCalls()))
                        .failureRateThreshold(100)
                        .waitDurationInOpenState(settings.openFor())
                        .permittedNumberOfCallsInHalfOpenState(settings.halfOpenCalls())
                        .enableAutomaticTransitionFromOpenToHalfOpen()
                        .clock(clock)
                        .build());
        breaker.getEventPublisher().onStateTransition(event -> {
            // Every other transition happens under this object's lock. The transition to half open
            // may come on a timer's thread, just after a probe was admitted. Invalidating that
            // probe's permit would leave the breaker half open forever.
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

    /** Returns {@code closed}, {@code open} or {@code half_open}. */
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
        // Unlike CircuitBreaker.reset(), this transition also cancels the timer of an open breaker.
        breaker.transitionToClosedState();
    }

    ResilienceSettings.Breaker settings() {
        return settings;
    }
}
