package io.drover.limits;

import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The allowances of many holders, in this process. */
final class LocalLimiter {
    private final Clock clock;
    private final Map<String, LimitState> allowances = new HashMap<>();

    LocalLimiter(Clock clock) {
        this.clock = clock;
    }

    /** Takes room from all of the holders, or from none. */
    synchronized LimitDecision take(List<LimitSpec> claims, long inputTokens) {
        List<LimitState> roomy = new ArrayList<>(claims.size());
        for (LimitSpec spec : claims) {
            LimitState state = allowanceOf(spec);
            LimitDecision.Refusal refusal = spec.overdraws() ? state.refusalOfTokens(0) : state.refusalOf(inputTokens);
            if (refusal != null) {
                return spec.refused(refusal);
            }
            roomy.add(state);
        }
        List<LimitDecision.Lease> leases = new ArrayList<>(roomy.size());
        for (int i = 0; i < roomy.size(); i++) {
            leases.add(
                    claims.get(i).overdraws()
                            ? roomy.get(i).leaseOfTokens(inputTokens)
                            : roomy.get(i).lease(inputTokens));
        }
        return new LimitDecision.Lease(used -> leases.forEach(lease -> lease.release(used)));
    }

    private LimitState allowanceOf(LimitSpec spec) {
        return allowances
                .computeIfAbsent(spec.holder(), holder -> new LimitState(clock))
                .limitTo(spec.limits());
    }
}
