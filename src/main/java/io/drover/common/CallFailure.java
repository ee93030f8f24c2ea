package io.drover.common;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The failure of a call or an attempt: a {@link FailureKind} with a message for the caller. It is used for control
 * flow, so it has no stack trace. The message must never be logged, because it may include a provider's error that
 * quotes a prompt.
 */
public final class CallFailure extends RuntimeException {

    /** A provider's unchanged error. It is relayed to a caller of the same dialect, who may act on any part of it. */
    public record ProviderResponse(Dialect dialect, int status, String body) {}

    private final FailureKind kind;
    private final @Nullable Duration retryAfter;
    private final transient @Nullable ProviderResponse providerResponse;
    private final @Nullable String code;

    public CallFailure(
            FailureKind kind,
            String message,
            @Nullable Duration retryAfter,
            @Nullable ProviderResponse providerResponse) {
        this(kind, message, retryAfter, providerResponse, null);
    }

    private CallFailure(
            FailureKind kind,
            String message,
            @Nullable Duration retryAfter,
            @Nullable ProviderResponse providerResponse,
            @Nullable String code) {
        super(message, null, false, false);
        this.kind = kind;
        this.retryAfter = retryAfter;
        this.providerResponse = providerResponse;
        this.code = code;
    }

    public FailureKind kind() {
        return kind;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    public @Nullable Duration retryAfter() {
        return retryAfter;
    }

    /**
     * Returns the value for {@code Retry-After}, rounded up to whole seconds. Every 429 and 503 has one, because Codex
     * does not retry without it.
     */
    public OptionalLong retryAfterSeconds() {
        if (retryAfter == null) {
            return kind.status() == 429 || kind.status() == 503 ? OptionalLong.of(1) : OptionalLong.empty();
        }
        return OptionalLong.of(Math.max(1, retryAfter.plusMillis(999).toSeconds()));
    }

    public @Nullable ProviderResponse providerResponse() {
        return providerResponse;
    }

    /** Returns the error code that callers act on, if the provider gave one that says more than the kind. */
    public @Nullable String code() {
        return code;
    }

    /** Returns a copy with a {@link #code}. The message names it too, because some dialects have no member for it. */
    public CallFailure withCode(String newCode) {
        return new CallFailure(kind, newCode + ": " + getMessage(), retryAfter, providerResponse, newCode);
    }

    /** Returns a copy in which {@code edit} has been applied to every text that the caller will see. */
    public CallFailure mapText(UnaryOperator<String> edit) {
        ProviderResponse edited = providerResponse == null
                ? null
                : new ProviderResponse(
                        providerResponse.dialect(), providerResponse.status(), edit.apply(providerResponse.body()));
        return new CallFailure(kind, edit.apply(getMessage()), retryAfter, edited, code);
    }
}
