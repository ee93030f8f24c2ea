package io.drover.gateway.call;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.ledger.Bill;
import io.drover.ledger.ProviderReply;
import org.jspecify.annotations.Nullable;

/**
 * How one attempt ended. It is made once, after the reply has been translated, and the circuit breaker, the budget, the
 * quotas and the ledger's record all derive from it.
 *
 * @param failure null if the attempt succeeded
 * @param hadContent whether the provider had begun to answer
 * @param storedResponseId the id under which the provider stores the response, if it does
 */
public record AttemptOutcome(
        @Nullable CallFailure failure,
        Bill bill,
        ProviderReply providerReply,
        long elapsedNanos,
        boolean hadContent,
        @Nullable String storedResponseId) {

    public @Nullable FailureKind failureKind() {
        return failure == null ? null : failure.kind();
    }
}
