package io.drover.access;

import io.drover.conversation.CallFailure;
import io.drover.conversation.Failure;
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
    /** A batch holds a slot and uses no rate; its entries use rate, inside that slot. */
    public enum Share {
        ALL,
        SLOT,
        RATE
    }

    private final LocalLimiter limiter;

    KeyLimits(Clock clock) {
        this.limiter = new LocalLimiter(clock);
    }

    public static CallFailure failureOf(Grant.Refusal refusal) {
        return Failure.KEY_LIMIT.because(refusal.limit() + ".", refusal.retryAfter());
    }

    public Grant admit(List<Payer> payers, long inputTokens, Share share) {
        List<Claim> claims = new ArrayList<>(2);
        for (Payer payer : payers) {
            RateLimits limits = payer.limits();
            if (share != Share.SLOT && (limits.rpm() != null || limits.tpm() != null)) {
                claims.add(new Claim(
                        "rate:" + payer.holder(), payer.inWords(), new RateLimits(limits.rpm(), limits.tpm(), null)));
            }
            if (share != Share.RATE && limits.maxConcurrent() != null) {
                claims.add(new Claim(
                        "slots:" + payer.holder(),
                        payer.inWords(),
                        new RateLimits(null, null, limits.maxConcurrent())));
            }
        }
        return limiter.take(claims, inputTokens);
    }
}
