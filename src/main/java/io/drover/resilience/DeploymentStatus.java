package io.drover.resilience;

import static io.drover.resilience.RecentCallSummary.CONCLUSIVE_CALLS;

import io.drover.model.Deployment;
import io.drover.model.Model;
import java.util.List;
import java.util.Locale;

/**
 * The one state in which an operator sees a deployment.
 *
 * @param reason a sentence that says why
 */
public record DeploymentStatus(State state, String reason) {

    public enum State {
        HEALTHY,
        IDLE,
        DEGRADED,
        FAILING,
        DISABLED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }

        DeploymentStatus because(String reason) {
            return new DeploymentStatus(this, reason);
        }
    }

    public static DeploymentStatus of(Model model, Deployment deployment, DeploymentRegistry registry) {
        DeploymentHealth health = registry.health(deployment);
        if (health.isDisabled()) {
            return State.DISABLED.because("An administrator has disabled it.");
        }
        RecentCallSummary recent =
                health.recentCalls().summarize(model.resilience().firstContentTimeout());
        List<Target> targets = deployment.provider().keys().stream()
                .map(key -> new Target(model, deployment, key, true))
                .toList();
        List<ProviderQuota.View> quotas =
                targets.stream().map(target -> registry.quota(target).view()).toList();
        ProviderKeyCooldown cooldown = registry.keyCooldown();
        long keysSetAside = targets.stream()
                .filter(target -> cooldown.reasonFor(target).isPresent())
                .count();

        if (targets.stream().allMatch(cooldown::appliesToEveryCaller)) {
            return State.FAILING.because("It has no key that the provider takes.");
        }
        if (recent.failedInARow() > 0 && quotas.stream().allMatch(quota -> quota.pausedForMs() > 0)) {
            return State.FAILING.because("It is out of quota, and is paused.");
        }
        if (recent.blamesOneCaller()) {
            return State.DEGRADED.because("Its latest failures all came to one client key, and it has served others.");
        }
        // A breaker that one caller has opened still lets other callers through.
        if (health.breaker().isOpen() && (recent.failedInARow() > 0 || recent.calls() == 0)) {
            return State.FAILING.because("Its breaker is open, so calls skip it.");
        }
        if (recent.failedInARow() > 0 && keysSetAside == targets.size()) {
            return State.FAILING.because("It has no key that the provider takes.");
        }
        if (recent.failedInARow() >= CONCLUSIVE_CALLS) {
            return State.FAILING.because("Its last %d calls failed or got no answer.".formatted(recent.failedInARow()));
        }
        if (recent.slow() >= CONCLUSIVE_CALLS) {
            return State.DEGRADED.because("%d calls have waited unusually long for it.".formatted(recent.slow()));
        }
        if (recent.unsteady()) {
            return State.DEGRADED.because(tally(recent.failed(), recent, "failed"));
        }
        if (!health.breaker().state().equals("closed")) {
            return State.DEGRADED.because("Its breaker has not closed yet.");
        }
        if (keysSetAside > 0) {
            return State.DEGRADED.because("A key is set aside.");
        }
        if (quotas.stream().allMatch(ProviderQuota.View::isSpent)) {
            return State.DEGRADED.because("It has no quota left for now.");
        }
        if (health.canary().filter(CanaryTrial::isRolledBack).isPresent()) {
            return State.DEGRADED.because("Its canary was rolled back.");
        }
        return recent.calls() == 0
                ? State.IDLE.because("No recent call shows whether it works.")
                : State.HEALTHY.because(tally(recent.calls() - recent.failed(), recent, "succeeded"));
    }

    private static String tally(int count, RecentCallSummary recent, String verb) {
        return recent.calls() == 1
                ? "Its last call " + verb + "."
                : "%d of its last %d calls %s.".formatted(count, recent.calls(), verb);
    }
}
