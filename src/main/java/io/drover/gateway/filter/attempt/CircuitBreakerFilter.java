package io.drover.gateway.filter.attempt;

import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptFilter;
import io.drover.gateway.call.Call;
import io.drover.resilience.DeploymentBreaker;
import io.drover.resilience.DeploymentHealth;
import io.drover.resilience.DeploymentRegistry;
import io.drover.resilience.Target;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Keeps attempts from a deployment or key that is out of service, and tells its health how each one went. */
@Component
public final class CircuitBreakerFilter implements AttemptFilter {
    private final DeploymentRegistry deployments;

    CircuitBreakerFilter(DeploymentRegistry deployments) {
        this.deployments = deployments;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, GatewayFilterChain chain) {
        Target target = attempt.target();
        DeploymentHealth health = deployments.health(target.deployment());
        health.canary().ifPresent(trial -> new CanaryEvaluator(attempt, trial, deployments).watch());
        String caller = attempt.call().key().id();
        DeploymentBreaker.Permit permit = health.acquirePermit(caller);
        attempt.onEnd(() -> {
            if (attempt.failure() != null && hasCountedAlready(attempt)) {
                permit.release();
            } else {
                permit.settle(attempt.failure());
            }
            recordRefusedKey(attempt, caller);
            recordLostRace(attempt, health);
        });
        deployments.keyCooldown().admit(target, caller);
        return chain.filter(attempt).doOnSuccess(firstContent -> {
            // Now, because the end of a long stream says nothing of how its key stands by then.
            deployments.keyCooldown().record(target, caller, null);
            // A probe must not keep the breaker half open for as long as its stream lasts.
            if (permit.isProbe()) {
                permit.settle(null);
            }
            if (attempt.call().endpoint().operation() != Operation.COUNT_TOKENS) {
                health.recordLatency(attempt.call().outline().stream(), millisOf(attempt));
            }
        });
    }

    /** One call counts once against a deployment, however often it is tried there. */
    private static boolean hasCountedAlready(Attempt attempt) {
        return attempt.call().attempts().stream()
                .anyMatch(other -> !other.equals(attempt)
                        && other.target().sharesDeploymentWith(attempt.target())
                        && other.isProviderFault());
    }

    /** A 403 is about the key only if another key then took the same request, and that request names nothing stored. */
    private void recordRefusedKey(Attempt attempt, String caller) {
        FailureKind failure = attempt.failureKind();
        Call call = attempt.call();
        if (failure == FailureKind.KEY_FORBIDDEN) {
            call.onRelease(() -> {
                Attempt winner = call.winner();
                if (winner != null
                        && winner.target().sharesDeploymentWith(attempt.target())
                        && !call.outline().input().refersToStored()
                        && call.outline().continuedId() == null) {
                    deployments.keyCooldown().record(attempt.target(), caller, failure);
                }
            });
        } else if (failure != null) {
            deployments.keyCooldown().record(attempt.target(), caller, failure);
        }
    }

    /** An attempt that timed out or lost a hedge was at least this slow, and would otherwise never be measured. */
    private static void recordLostRace(Attempt attempt, DeploymentHealth health) {
        boolean stream = attempt.call().outline().stream();
        boolean outrun = attempt.failureKind() == FailureKind.TIMEOUT || attempt.failureKind() == FailureKind.CANCELLED;
        if (outrun
                && !attempt.hasReply()
                && millisOf(attempt) > health.latencyMillis(stream).orElse(0)) {
            health.recordLatency(stream, millisOf(attempt));
        }
    }

    private static double millisOf(Attempt attempt) {
        return attempt.elapsedNanos() / 1e6;
    }
}
