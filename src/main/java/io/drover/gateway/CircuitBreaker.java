package io.drover.gateway;

import io.drover.conversation.Failure;
import io.drover.conversation.Operation;
import io.drover.gateway.call.Attempt;
import io.drover.resilience.Breaker;
import io.drover.resilience.CanaryTrial;
import io.drover.resilience.DeploymentHealth;
import io.drover.resilience.Fleet;
import io.drover.resilience.RetryRule;
import io.drover.resilience.Target;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Keeps attempts from a deployment or key that is out of service, and tells its health how each one went. */
@Component
final class CircuitBreaker implements AttemptFilter {
    private final Fleet fleet;

    CircuitBreaker(Fleet fleet) {
        this.fleet = fleet;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, GatewayFilterChain chain) {
        Target target = attempt.target();
        DeploymentHealth health = fleet.health(target.deployment());
        health.canary()
                .ifPresent(trial -> attempt.onEnd(() -> {
                    // A turn that it loses to its own breaker is an error too, or the worst would be the last to be
                    // judged.
                    if (attempt.failureKind() == Failure.BREAKER_OPEN
                            && !health.isInService()
                            && !health.isDisabled()) {
                        trial.record(true);
                    } else {
                        attempt.call().onRelease(() -> judge(attempt, trial));
                    }
                }));
        Breaker.Permit permit = health.enter();
        attempt.onEnd(() -> {
            permit.settle(attempt.failure());
            if (attempt.failure() != null) {
                fleet.keys().record(target, attempt.failureKind());
            }
            recordLostRace(attempt, health);
        });
        fleet.keys().admit(target);
        return chain.filter(attempt).doOnSuccess(firstContent -> {
            // Now, because the end of a long stream says nothing of how its key stands by then.
            fleet.keys().record(target, null);
            // A probe must not keep the breaker half open for as long as its stream lasts.
            if (permit.isProbe()) {
                permit.settle(null);
            }
            if (attempt.call().endpoint().operation() != Operation.COUNT_TOKENS) {
                health.recordLatency(attempt.call().outline().stream(), millisOf(attempt));
            }
        });
    }

    /** An attempt that timed out or lost a hedge was at least this slow, and would otherwise never be measured. */
    private static void recordLostRace(Attempt attempt, DeploymentHealth health) {
        boolean stream = attempt.call().outline().stream();
        boolean outrun = attempt.failureKind() == Failure.TIMEOUT || attempt.failureKind() == Failure.CANCELLED;
        if (outrun
                && !attempt.hasReply()
                && millisOf(attempt) > health.latencyMillis(stream).orElse(0)) {
            health.recordLatency(stream, millisOf(attempt));
        }
    }

    /** A refusal, or a lack of keys, is the canary's error only if another deployment then took the same request. */
    private void judge(Attempt attempt, CanaryTrial trial) {
        Failure failure = attempt.failureKind();
        if (failure == null) {
            trial.record(false);
        } else if (failure.isProviderFault()
                || (RetryRule.usesAttempt(failure) && attempt.call().winner() != null)
                || aloneLacksKeys(attempt)) {
            trial.record(true);
        }
    }

    private boolean aloneLacksKeys(Attempt attempt) {
        Target target = attempt.target();
        Attempt winner = attempt.call().winner();
        return attempt.failureKind() == Failure.KEY_SET_ASIDE
                && winner != null
                && winner.target().sharesModelWith(target)
                && !fleet.isServing(target.model(), target.deployment());
    }

    private static double millisOf(Attempt attempt) {
        return attempt.elapsedNanos() / 1e6;
    }
}
