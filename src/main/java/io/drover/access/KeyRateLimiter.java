package io.drover.access;

import io.drover.common.FailureKind;
import io.drover.common.RateLimits;
import io.drover.limits.LimitDecision;
import io.drover.limits.LimitSpec;
import io.drover.limits.Limiter;
import io.drover.store.RedisAdmission;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Enforces the rate and concurrency limits of keys and teams. A call over a limit is refused at
 * once; calls wait only for provider quota.
 */
@Component
public final class KeyRateLimiter {
    /**
     * Selects the limits that apply. A batch takes a concurrency slot but uses no rate, and its
     * entries use rate but take no slots.
     */
    public enum Scope {
        ALL,
        SLOT,
        RATE
    }

    private final Limiter limiter;

    KeyRateLimiter(Limiter limiter) {
        this.limiter = limiter;
    }

    /**
     * Acquires a lease from the payers' limits, or fails with a {@code KEY_LIMIT} failure. The
     * result may arrive on another thread, and must not be cancelled.
     */
    public Mono<LimitDecision.Lease> admit(List<Payer> payers, long inputTokens, Scope scope) {
        return admit(payers, inputTokens, scope, null);
    }

    /** @param admission the admission to which this is added as a step, or null to ask Redis for this alone */
    public Mono<LimitDecision.Lease> admit(
            List<Payer> payers, long inputTokens, Scope scope, @Nullable RedisAdmission admission) {
        List<LimitSpec> specs = new ArrayList<>(2);
        for (Payer payer : payers) {
            RateLimits limits = payer.limits();
            if (scope != Scope.SLOT && (limits.rpm() != null || limits.tpm() != null)) {
                specs.add(rateSpecOf(payer, false));
            }
            if (scope != Scope.RATE && limits.maxConcurrent() != null) {
                specs.add(new LimitSpec(
                        payer.counterId() + ":slots",
                        payer.group(),
                        payer.describe(),
                        new RateLimits(null, null, limits.maxConcurrent()),
                        false));
            }
        }
        return acquire(specs, inputTokens, admission);
    }

    /**
     * Acquires more tokens for a call that was already admitted. The tokens may put a payer in
     * debt, which refuses its next calls until this call has ended. The result arrives as that of
     * {@link #admit} does.
     */
    public Mono<LimitDecision.Lease> acquireExtraTokens(List<Payer> payers, long tokens) {
        return acquire(
                payers.stream()
                        .filter(payer -> payer.limits().tpm() != null)
                        .map(payer -> rateSpecOf(payer, true))
                        .toList(),
                tokens,
                null);
    }

    private static LimitSpec rateSpecOf(Payer payer, boolean allowsOverdraft) {
        RateLimits rates = new RateLimits(payer.limits().rpm(), payer.limits().tpm(), null);
        return new LimitSpec(payer.counterId() + ":rate", payer.group(), payer.describe(), rates, allowsOverdraft);
    }

    private Mono<LimitDecision.Lease> acquire(
            List<LimitSpec> specs, long inputTokens, @Nullable RedisAdmission admission) {
        return limiter.tryAcquire(specs, inputTokens, admission)
                .flatMap(decision -> decision instanceof LimitDecision.Refusal refusal
                        ? Mono.error(FailureKind.KEY_LIMIT.because(refusal.limit() + ".", refusal.retryAfter()))
                        : Mono.just((LimitDecision.Lease) decision));
    }
}
