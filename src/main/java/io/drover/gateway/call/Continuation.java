package io.drover.gateway.call;

import io.drover.common.CallFailure;
import io.drover.resilience.Target;
import org.jspecify.annotations.Nullable;

/**
 * The stored state that a Responses call names.
 *
 * @param holder the provider account that holds the state, or null if none is known to
 * @param size the input that the state adds to the call at that account
 * @param isExpanded whether the call's body has the whole history in it, so that any target can take the call
 * @param isConversation whether the call adds its turn to a conversation
 * @param notHeld the failure for a call that none of its targets can continue
 */
public record Continuation(
        @Nullable String holder,
        StoredResponseSize size,
        boolean isExpanded,
        boolean isConversation,
        CallFailure notHeld) {

    /** Returns the input that a provider adds to an attempt's request from a response or conversation that it holds. */
    public static StoredResponseSize hiddenInputOf(Attempt attempt) {
        Continuation continuation = attempt.call().body().continuation();
        if (attempt.request().summary().continuedId() == null) {
            return StoredResponseSize.NONE;
        }
        if (continuation == null) {
            return StoredResponseSize.UNKNOWN;
        }
        return continuation.isExpanded && !continuation.isHeldBy(attempt.target())
                ? StoredResponseSize.NONE
                : continuation.size;
    }

    public boolean isHeldBy(Target target) {
        return target.account().equals(holder);
    }
}
