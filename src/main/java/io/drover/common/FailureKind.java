package io.drover.common;

import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Every way in which a call or an attempt can fail, with the status that a caller sees if it ends the call. */
public enum FailureKind {
    // The caller's doing.
    BAD_REQUEST(400),
    UNAUTHENTICATED(401),
    FORBIDDEN(403),
    NOT_FOUND(404),
    UNKNOWN_MODEL(404),
    WRONG_METHOD(405),
    SLOW_UPLOAD(408),
    TOO_LARGE(413),
    UPGRADE_REFUSED(426),
    KEY_LIMIT(429),
    BUDGET_SPENT(402),
    BUDGET_RESERVED(429),
    /** The caller hung up, or another attempt won. Nobody is sent this status; it is nginx's, for the record. */
    CANCELLED(499),

    // The request does not suit one target, and may suit another.
    INEXPRESSIBLE(400),
    PROMPT_TOO_LONG(400),
    STATE_NOT_HELD(400),
    /** The provider will not take the reasoning state in the request, or misses some. */
    STATE_REFUSED(400),
    /** Larger by itself than the provider takes in one request or one minute, so waiting cannot help. */
    TOO_LARGE_FOR_PROVIDER(413),

    // Drover held the attempt back.
    NO_QUOTA(429),
    QUEUE_FULL(429),
    BREAKER_OPEN(503),
    KEY_SET_ASIDE(502),
    POOL_FULL(503),
    OVERLOADED(503),
    NOT_RECORDED(503),
    DATABASE_DOWN(503),
    DEADLINE(504),
    INTERNAL(500),

    // The provider's answer to Drover's account.
    RATE_LIMITED(429),
    /** The account's credit is held by other requests in flight. A cheaper request may still fit. */
    CREDIT_RESERVED(429),
    KEY_REFUSED(502),
    KEY_FORBIDDEN(502),
    OUT_OF_MONEY(502),
    MODEL_MISSING(502),

    // The provider's own faults.
    /** A pooled connection turned out to be closed, which says nothing about the provider's health. */
    STALE_CONNECTION(502),
    UNREACHABLE(502),
    DROPPED(502),
    SERVER_ERROR(502),
    BAD_REPLY(502),
    TIMEOUT(504);

    private final int status;
    private final String label = name().toLowerCase(Locale.ROOT);

    FailureKind(int status) {
        this.status = status;
    }

    public int status() {
        return status;
    }

    /** The name in logs, meters and error codes. */
    public String label() {
        return label;
    }

    /** Only these count against a deployment's health. */
    public boolean isProviderFault() {
        return switch (this) {
            case UNREACHABLE, DROPPED, SERVER_ERROR, BAD_REPLY, TIMEOUT -> true;
            default -> false;
        };
    }

    /** Whether a client should be told not to retry, although its SDK would on this status. */
    public boolean isFutileToRetry() {
        return switch (this) {
            case UNAUTHENTICATED,
                    BUDGET_SPENT,
                    KEY_REFUSED,
                    KEY_FORBIDDEN,
                    KEY_SET_ASIDE,
                    OUT_OF_MONEY,
                    MODEL_MISSING -> true;
            default -> false;
        };
    }

    public CallFailure because(String message) {
        return new CallFailure(this, message, null, null);
    }

    public CallFailure because(String message, @Nullable Duration retryAfter) {
        return new CallFailure(this, message, retryAfter, null);
    }
}
