package io.drover.gateway.filter.attempt;

import io.drover.common.FailureKind;
import io.drover.gateway.call.Attempt;
import io.drover.resilience.CanaryTrial;
import io.drover.resilience.DeploymentHealth;
import io.drover.resilience.DeploymentRegistry;
import io.drover.resilience.RetryRule;
import io.drover.resilience.Target;

/** Decides whether one attempt counts for its canary, against it, or not at all. */
record CanaryEvaluator(Attempt attempt, CanaryTrial trial, DeploymentRegistry fleet) {
    /** Some failures can be judged only once it is known how the call ended. */
    void watch() {
        attempt.onEnd(() -> {
            if (lostTurnToOwnBreaker()) {
                trial.record(true);
            } else {
                attempt.call().onRelease(this::judge);
            }
        });
    }

    /** That is an error too, or the worst canary would be the last to be judged. */
    private boolean lostTurnToOwnBreaker() {
        DeploymentHealth health = fleet.health(attempt.target().deployment());
        return attempt.failureKind() == FailureKind.BREAKER_OPEN && !health.isInService() && !health.isDisabled();
    }

    /** A refusal, or a lack of keys, is the canary's error only if another deployment then took the same request. */
    private void judge() {
        FailureKind failure = attempt.failureKind();
        if (failure == null) {
            trial.record(false);
        } else if ((failure.isProviderFault() && !failedElsewhereToo())
                || (RetryRule.usesAttempt(failure) && attempt.call().winner() != null)
                || aloneLacksKeys()) {
            trial.record(true);
        }
    }

    /** A request that the model's other deployments fail as well says nothing about the canary. */
    private boolean failedElsewhereToo() {
        Target target = attempt.target();
        Attempt winner = attempt.call().winner();
        return (winner == null || !winner.target().sharesModelWith(target))
                && attempt.call().attempts().stream()
                        .anyMatch(other -> other.isProviderFault()
                                && other.target().sharesModelWith(target)
                                && !other.target().sharesDeploymentWith(target));
    }

    private boolean aloneLacksKeys() {
        Target target = attempt.target();
        Attempt winner = attempt.call().winner();
        return attempt.failureKind() == FailureKind.KEY_SET_ASIDE
                && winner != null
                && winner.target().sharesModelWith(target)
                && !fleet.isServing(target.model(), target.deployment());
    }
}
