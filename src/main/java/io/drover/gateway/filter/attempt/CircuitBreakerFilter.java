package io.drover.gateway.filter.attempt;

import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptFilter;
import io.drover.gateway.call.AttemptOutcome;
import io.drover.gateway.call.Call;
import io.drover.resilience.DeploymentBreaker;
import io.drover.resilience.DeploymentHealth;
import io.drover.resilience.DeploymentRegistry;
import io.drover.resilience.Target;
import java.time.Clock;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Refuses an attempt whose deployment or provider key is out of service, and reports the outcome of every other attempt
 * to the deployment's health and the key's cooldown.
 */
@Component
public final class CircuitBreakerFilter implements AttemptFilter {
    private final DeploymentRegistry deployments;
    private final Clock clock;

    CircuitBreakerFilter(DeploymentRegistry deployments, Clock clock) {
        this.deployments = deployments;
        this.clock = clock;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, Mono<Void> next) {
        Target target = attempt.target();
        DeploymentHealth health = deployments.health(target.deployment());
        health.canary().ifPresent(trial -> new CanaryEvaluator(attempt, trial, deployments).evaluateOnEnd());
        String clientKeyId = attempt.call().caller().keyId();
        DeploymentBreaker.Permit permit = health.acquirePermit(clientKeyId);
        attempt.onEnd(outcome -> {
            if (outcome.failure() != null && hasCountedAlready(attempt)) {
                permit.release();
            } else {
                permit.settle(outcome.failure());
            }
            recordKeyFailure(attempt, outcome, clientKeyId);
            recordLatencyIfAbandoned(attempt, outcome, health);
        });
        deployments.keyCooldown().admit(target, clientKeyId);
        RecentCallReporter reporter = new RecentCallReporter(attempt, health.recentCalls(), clock);
        attempt.onEnd(reporter::onEnd);
        return next.doOnSuccess(firstContent -> {
            reporter.onFirstContent();
            // The success is recorded now, because the key may have stopped working by the time a long stream ends.
            deployments.keyCooldown().record(target, clientKeyId, null);
            // A probe must not keep the breaker half open for as long as its stream lasts.
            if (permit.isProbe()) {
                permit.settle(null);
            }
            if (attempt.call().endpoint().operation() != Operation.COUNT_TOKENS) {
                health.recordLatency(attempt.call().summary().stream(), elapsedMillis(attempt));
            }
        });
    }

    /** One call counts once against a deployment, however often it is tried there. */
    private static boolean hasCountedAlready(Attempt attempt) {
        return attempt.call().attempts().sent().stream()
                .anyMatch(other -> !other.equals(attempt)
                        && other.target().sharesDeploymentWith(attempt.target())
                        && other.failedWith(FailureKind::isProviderFault));
    }

    /**
     * Reports a failure to the key's cooldown. A 403 counts against the key only if another key of the deployment then
     * answered the same request, and the request refers to nothing that is stored at the provider.
     */
    private void recordKeyFailure(Attempt attempt, AttemptOutcome outcome, String clientKeyId) {
        FailureKind failure = outcome.failureKind();
        if ((failure == FailureKind.KEY_REFUSED || failure == FailureKind.KEY_FORBIDDEN)
                && attempt.dropCredential(failure)) {
            // A cooldown would keep the new credential from being tried.
            return;
        }
        Call call = attempt.call();
        if (failure == FailureKind.KEY_FORBIDDEN) {
            call.scope().onClose(() -> {
                Attempt winner = call.attempts().winner();
                if (winner != null
                        && winner.target().sharesDeploymentWith(attempt.target())
                        && !call.summary().input().refersToStored()
                        && call.summary().continuedId() == null) {
                    deployments.keyCooldown().record(attempt.target(), clientKeyId, failure);
                }
            });
        } else if (failure != null) {
            deployments.keyCooldown().record(attempt.target(), clientKeyId, failure);
        }
    }

    /** An attempt that timed out or lost a hedge was at least this slow, and would otherwise never be measured. */
    private static void recordLatencyIfAbandoned(Attempt attempt, AttemptOutcome outcome, DeploymentHealth health) {
        boolean abandoned =
                outcome.failureKind() == FailureKind.TIMEOUT || outcome.failureKind() == FailureKind.CANCELLED;
        if (abandoned && !outcome.hadContent()) {
            health.recordAbandonedWait(attempt.call().summary().stream(), elapsedMillis(attempt));
        }
    }

    private static double elapsedMillis(Attempt attempt) {
        return attempt.elapsedNanos() / 1e6;
    }
}
