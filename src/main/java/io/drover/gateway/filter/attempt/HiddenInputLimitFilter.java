package io.drover.gateway.filter.attempt;

import static java.util.Objects.requireNonNullElse;

import io.drover.access.KeyRateLimiter;
import io.drover.access.Payer;
import io.drover.dialect.scan.RequestSummary;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptFilter;
import io.drover.gateway.call.Call;
import io.drover.routing.StoredResponseIndex;
import io.drover.routing.StoredSize;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Holds the input that a request's own bytes do not show against the {@code tpm} of its key and team, until the call ends:
 * a stored conversation, a stored response that it continues, documents and references of unknown size, and whatever
 * a translation has turned into text.
 */
@Component
public final class HiddenInputLimitFilter implements AttemptFilter {

    /** A common context window. A model's own may be far larger, and would let a key make only one such call at a time. */
    private static final long TOKENS_OF_UNKNOWN_INPUT = 200_000;

    /** Any translation changes the size a little, which must not get a call refused on its way to a fallback. */
    private static final long SMALL_DIFFERENCE = 100;

    private final KeyRateLimiter limits;
    private final StoredResponseIndex storedResponses;

    HiddenInputLimitFilter(KeyRateLimiter limits, StoredResponseIndex storedResponses) {
        this.limits = limits;
        this.storedResponses = storedResponses;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, Mono<Void> next) {
        Call call = attempt.call();
        long tokens = call.isFree() ? 0 : unseenTokens(call, attempt.request().summary());
        return tokens <= SMALL_DIFFERENCE + call.heldLimits().tokens() / 4
                ? next
                : call.scope()
                        .acquire(limits.acquireExtraTokens(call.caller().payers(), tokens), lease -> {
                            call.heldLimits().addTokens(tokens);
                            call.scope().onClose(() -> lease.release(0));
                        })
                        .then(AttemptFilter.unlessEnded(attempt, next));
    }

    private long unseenTokens(Call call, RequestSummary request) {
        long tightest = Long.MAX_VALUE;
        for (Payer payer : call.caller().payers()) {
            tightest = Math.min(tightest, requireNonNullElse(payer.limits().tpm(), Long.MAX_VALUE));
        }
        if (tightest == Long.MAX_VALUE) {
            return 0;
        }
        StoredSize history = storedResponses.sizeOf(request.continuedId());
        long unknown = request.input().unsizedItems() > 0 || !history.counted() ? TOKENS_OF_UNKNOWN_INPUT : 0;
        // More than a minute's tokens would keep no more calls out, and would tell them to wait for too long.
        return Math.min(request.inputTokens() + history.tokens() + unknown, tightest)
                - call.heldLimits().tokens();
    }
}
