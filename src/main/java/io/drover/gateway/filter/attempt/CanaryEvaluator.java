package io.drover.gateway.filter.attempt;

import io.drover.common.FailureKind;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptOutcome;
import io.drover.resilience.CanaryTrial;
import io.drover.resilience.DeploymentHealth;
import io.drover.resilience.DeploymentRegistry;
import io.drover.resilience.RetryRule;
import io.drover.resilience.Target;

/** Decides whether one attempt at a canary deployment counts as a success, as an error, or not at all. */
record CanaryEvaluator(Attempt attempt, CanaryTrial trial, DeploymentRegistry deployments) {
    /** Evaluates most outcomes when the call closes, because some failures can be judged only by how the call ended. */
    void evaluateOnEnd() {
        attempt.onEnd(outcome -> {
            if (wasRefusedByOwnBreaker(outcome)) {
                trial.record(true);
            } else {
                attempt.call().scope().onClose(() -> evaluate(outcome));
            }
        });
    }

    /**
     * An attempt that the canary's own breaker refused is an error. Otherwise the worst canary would be judged last.
     */
    private boolean wasRefusedByOwnBreaker(AttemptOutcome outcome) {
        DeploymentHealth health = deployments.health(attempt.target().deployment());
        return outcome.failureKind() == FailureKind.BREAKER_OPEN && !health.isInService() && !health.isDisabled();
    }

    /** A refusal or a lack of keys is the canary's error only if another deployment then answered the same request. */
    private void evaluate(AttemptOutcome outcome) {
        FailureKind failure = outcome.failureKind();
        if (failure == null) {
            trial.record(false);
        } else if ((failure.isProviderFault() && !failedElsewhereToo())
                || (RetryRule.usesAttempt(failure) && attempt.call().attempts().winner() != null)
                || isOnlyDeploymentWithoutKeys(outcome)) {
            trial.record(true);
        }
    }

    /** A request that the model's other deployments fail as well says nothing about the canary. */
    private boolean failedElsewhereToo() {
        Target target = attempt.target();
        Attempt winner = attempt.call().attempts().winner();
        return (winner == null || !winner.target().sharesModelWith(target))
                && attempt.call().attempts().sent().stream()
                        .anyMatch(other -> other.failedWith(FailureKind::isProviderFault)
                                && other.target().sharesModelWith(target)
                                && !other.target().sharesDeploymentWith(target));
    }

    private boolean isOnlyDeploymentWithoutKeys(AttemptOutcome outcome) {
        Target target = attempt.target();
        Attempt winner = attempt.call().attempts().winner();
        return outcome.failureKind() == FailureKind.KEY_SET_ASIDE
                && winner != null
                && winner.target().sharesModelWith(target)
                && !deployments.isServing(target.model(), target.deployment());
    }
}
