package io.drover.limits;

import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Enforces the rate and concurrency limits of many owners, with counters in this process. */
final class LocalLimiter {
    private final Clock clock;
    private final Map<String, RateLimitState> statesByCounterId = new HashMap<>();

    LocalLimiter(Clock clock) {
        this.clock = clock;
    }

    /** Takes capacity under all of the limits, or under none. */
    synchronized LimitDecision tryAcquire(List<LimitSpec> specs, long inputTokens) {
        List<RateLimitState> states = new ArrayList<>(specs.size());
        for (LimitSpec spec : specs) {
            RateLimitState state = stateOf(spec);
            LimitDecision.Refusal refusal =
                    spec.allowsOverdraft() ? state.checkTokenLimit(0) : state.checkAllLimits(inputTokens);
            if (refusal != null) {
                return spec.attributeToOwner(refusal);
            }
            states.add(state);
        }
        List<LimitDecision.Lease> leases = new ArrayList<>(states.size());
        for (int i = 0; i < states.size(); i++) {
            leases.add(
                    specs.get(i).allowsOverdraft()
                            ? states.get(i).acquireTokensOnly(inputTokens)
                            : states.get(i).acquire(inputTokens));
        }
        return new LimitDecision.Lease(usedTokens -> leases.forEach(lease -> lease.release(usedTokens)));
    }

    private RateLimitState stateOf(LimitSpec spec) {
        return statesByCounterId
                .computeIfAbsent(spec.counterId(), counterId -> new RateLimitState(clock))
                .applyLimits(spec.limits());
    }
}
