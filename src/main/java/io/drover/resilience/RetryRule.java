package io.drover.resilience;

import io.drover.common.FailureKind;

/** What one failed attempt means for the rest of its call. */
public enum RetryRule {
    /** The call is over: no other target would do better. */
    STOP,
    /** The same target at once, on a new connection, and without any reasoning state that it refused. */
    RECONNECT,
    /** Others first; then wait for this target's quota. */
    WAIT,
    /** Others first; if none is left, this target again after a pause. */
    RETRY_LAST,
    NEXT_KEY,
    /** The deployment's other keys would fare no better. */
    NEXT_DEPLOYMENT,
    /** Nor would the model's other deployments. */
    NEXT_MODEL;

    public static RetryRule forFailure(FailureKind failure) {
        return switch (failure) {
            case STALE_CONNECTION, STATE_REFUSED -> RECONNECT;
            case RATE_LIMITED, NO_QUOTA -> WAIT;
            case SERVER_ERROR, DROPPED, UNREACHABLE, TIMEOUT -> RETRY_LAST;
            case KEY_REFUSED,
                    KEY_FORBIDDEN,
                    KEY_SET_ASIDE,
                    OUT_OF_MONEY,
                    MODEL_MISSING,
                    STATE_NOT_HELD,
                    TOO_LARGE_FOR_PROVIDER,
                    CREDIT_RESERVED,
                    QUEUE_FULL -> NEXT_KEY;
            case BREAKER_OPEN, POOL_FULL, INEXPRESSIBLE, BAD_REPLY -> NEXT_DEPLOYMENT;
            case PROMPT_TOO_LONG -> NEXT_MODEL;
            case BAD_REQUEST,
                    UNAUTHENTICATED,
                    FORBIDDEN,
                    NOT_FOUND,
                    UNKNOWN_MODEL,
                    WRONG_METHOD,
                    SLOW_UPLOAD,
                    TOO_LARGE,
                    UPGRADE_REFUSED,
                    KEY_LIMIT,
                    BUDGET_SPENT,
                    BUDGET_RESERVED,
                    NOT_RECORDED,
                    DATABASE_DOWN,
                    CANCELLED,
                    OVERLOADED,
                    DEADLINE,
                    INTERNAL -> STOP;
        };
    }

    /** Whether the failure uses up one of the call's {@code attempts}: not a 429, nor what never reached a provider. */
    public static boolean usesAttempt(FailureKind failure) {
        return switch (failure) {
            case KEY_REFUSED,
                    KEY_FORBIDDEN,
                    OUT_OF_MONEY,
                    MODEL_MISSING,
                    PROMPT_TOO_LONG,
                    TOO_LARGE_FOR_PROVIDER,
                    BAD_REQUEST -> true;
            default -> failure.isProviderFault();
        };
    }
}
