package io.drover.limits;

import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The allowances of many holders, in this process. */
final class LocalLimiter {
    private final Clock clock;
    private final Map<String, Allowance> allowances = new HashMap<>();

    LocalLimiter(Clock clock) {
        this.clock = clock;
    }

    /** Takes room from all of the holders, or from none. */
    synchronized Grant take(List<Claim> claims, long inputTokens) {
        List<Allowance> roomy = new ArrayList<>(claims.size());
        for (Claim claim : claims) {
            Allowance allowance = allowanceOf(claim);
            Grant.Refusal refusal = claim.overdraws() ? allowance.refusalOfTokens(0) : allowance.refusalOf(inputTokens);
            if (refusal != null) {
                return claim.refused(refusal);
            }
            roomy.add(allowance);
        }
        List<Grant.Lease> leases = new ArrayList<>(roomy.size());
        for (int i = 0; i < roomy.size(); i++) {
            leases.add(
                    claims.get(i).overdraws()
                            ? roomy.get(i).leaseOfTokens(inputTokens)
                            : roomy.get(i).lease(inputTokens));
        }
        return new Grant.Lease(used -> leases.forEach(lease -> lease.release(used)));
    }

    private Allowance allowanceOf(Claim claim) {
        return allowances
                .computeIfAbsent(claim.holder(), holder -> new Allowance(clock))
                .limitTo(claim.limits());
    }
}
