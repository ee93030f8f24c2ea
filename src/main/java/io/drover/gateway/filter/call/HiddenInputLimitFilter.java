package io.drover.gateway.filter.call;

import static java.util.Objects.requireNonNullElse;

import io.drover.access.KeyRateLimiter;
import io.drover.access.Payer;
import io.drover.dialect.scan.RequestSummary;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFilter;
import io.drover.routing.StoredResponseIndex;
import java.util.OptionalLong;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Holds the input that a request's own bytes do not show against the {@code tpm} of its key and team, until the call ends:
 * a stored conversation, a stored response that it continues, and documents and references of unknown size.
 */
@Component
public final class HiddenInputLimitFilter implements CallFilter {

    /** A common context window. A model's own may be far larger, and would let a key make only one such call at a time. */
    private static final long TOKENS_OF_UNKNOWN_INPUT = 200_000;

    private final KeyRateLimiter limits;
    private final StoredResponseIndex storedResponses;

    HiddenInputLimitFilter(KeyRateLimiter limits, StoredResponseIndex storedResponses) {
        this.limits = limits;
        this.storedResponses = storedResponses;
    }

    @Override
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        long tokens = call.isFree() ? 0 : unseenTokens(call);
        return tokens <= 0
                ? chain.filter(call)
                : call.acquire(
                                limits.acquireExtraTokens(call.payers(), tokens),
                                lease -> call.onRelease(() -> lease.release(0)))
                        .then(chain.filter(call));
    }

    private long unseenTokens(Call call) {
        long tightest = Long.MAX_VALUE;
        for (Payer payer : call.payers()) {
            tightest = Math.min(tightest, requireNonNullElse(payer.limits().tpm(), Long.MAX_VALUE));
        }
        if (tightest == Long.MAX_VALUE) {
            return 0;
        }
        RequestSummary request = call.outline();
        OptionalLong history = storedResponses.tokensOf(request.continuedId());
        long unknown = request.input().unsizedItems() > 0 || history.isEmpty() ? TOKENS_OF_UNKNOWN_INPUT : 0;
        // More than a minute's tokens would keep no more calls out, and would tell them to wait for too long.
        return Math.min(request.inputTokens() + history.orElse(0) + unknown, tightest) - call.uploadedTokens();
    }
}
