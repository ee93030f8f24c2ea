package io.drover.access;

import io.drover.conversation.RateLimits;
import io.drover.limits.Claim;
import io.drover.limits.Grant;
import io.drover.limits.LocalLimiter;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Component;

/** The rates of keys and teams. Past them a call is refused at once; only provider quota is waited for. */
@Component
public final class KeyLimits {
    private final LocalLimiter limiter;

    KeyLimits(Clock clock) {
        this.limiter = new LocalLimiter(clock);
    }

    public Grant admit(List<Payer> payers, long inputTokens) {
        List<Claim> claims = new ArrayList<>(payers.size());
        for (Payer payer : payers) {
            if (!payer.limits().equals(RateLimits.NONE)) {
                claims.add(new Claim(payer.holder(), payer.inWords(), payer.limits()));
            }
        }
        return limiter.take(claims, inputTokens);
    }
}
