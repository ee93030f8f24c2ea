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
        for (Claim claim : claims) {
            Grant.Refusal refusal = allowanceOf(claim).refusalOf(inputTokens);
            if (refusal != null) {
                return claim.refused(refusal);
            }
        }
        List<Grant.Lease> leases = new ArrayList<>(claims.size());
        claims.forEach(claim -> leases.add(allowanceOf(claim).lease(inputTokens)));
        return new Grant.Lease(used -> leases.forEach(lease -> lease.release(used)));
    }

    private Allowance allowanceOf(Claim claim) {
        return allowances
                .computeIfAbsent(claim.holder(), holder -> new Allowance(clock))
                .limitTo(claim.limits());
    }
}
