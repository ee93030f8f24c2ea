package io.drover.provider;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import io.drover.provider.spi.ErrorRule;
import io.drover.provider.spi.ProviderAdapter;
import io.drover.provider.spi.ProviderError;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Decides what a provider's error means, from its body as well as its status. The status alone is not enough: an
 * account with no credit is reported as 400, 402 or 429.
 *
 * <p>The rules of the provider's own {@link ProviderAdapter#errorRules adapter} come first, then the
 * {@link SharedErrorRules}, and then the status.
 */
public final class ProviderErrorClassifier {
    /** Inside a reply that began with status 200, these codes mean that the request was invalid. */
    private static final Pattern INVALID_REQUEST_CODE =
            Pattern.compile("(?i)invalid_|image|_policy|data_residency|ValidationException");

    private static final Pattern CONTENT_FILTER_CODE =
            Pattern.compile("(?i)content_?filter\\b|ResponsibleAIPolicyViolation|data_?inspection_?failed");

    private static final Set<FailureKind> RELAYED_KINDS =
            Set.of(FailureKind.BAD_REQUEST, FailureKind.STATE_NOT_HELD, FailureKind.STATE_REFUSED);

    private final ProviderAdapter adapter;
    private final ProviderError error;

    private ProviderErrorClassifier(ProviderAdapter adapter, ProviderError error) {
        this.adapter = adapter;
        this.error = error;
    }

    /** Converts an error to a failure, as {@link Provider#classifyError} describes. */
    public static CallFailure classify(
            ProviderAdapter adapter, Dialect dialect, int status, ProviderError error, @Nullable Duration retryAfter) {
        return new ProviderErrorClassifier(adapter, error).toFailure(dialect, status, retryAfter);
    }

    private CallFailure toFailure(Dialect dialect, int status, @Nullable Duration retryAfter) {
        boolean successStatus = status / 100 == 2;
        boolean filtered = isFromContentFilter();
        FailureKind kind = filtered ? FailureKind.BAD_REQUEST : kindOf(successStatus ? statusInBody() : status);
        if (successStatus && kind == FailureKind.BAD_REQUEST) {
            // Any error before content lets the next target try. This kind does so without blaming the provider's
            // health.
            kind = FailureKind.INEXPRESSIBLE;
        }
        String message = error.message().isEmpty()
                ? "It answered " + (successStatus ? "with an error." : status + ".")
                : error.message();
        boolean relayToCaller = RELAYED_KINDS.contains(kind)
                && status / 100 == 4
                && status != 403
                && status != 404
                && isInEnvelopeOf(dialect);
        CallFailure failure = new CallFailure(
                kind,
                message,
                kind.status() == 429 || kind.isProviderFault() ? retryDelay(retryAfter) : null,
                relayToCaller ? new CallFailure.ProviderResponse(dialect, status, error.body()) : null);
        return filtered ? failure.withCode("content_filter") : failure;
    }

    /** OpenRouter's moderation answers 403, which would otherwise be held against the key. */
    private boolean isFromContentFilter() {
        return error.hasCode(CONTENT_FILTER_CODE)
                || error.json().path("metadata").has("flagged_input");
    }

    private FailureKind kindOf(int status) {
        return adapter.errorRules().stream()
                .filter(rule -> rule.matches().test(error))
                .map(ErrorRule::kind)
                .findFirst()
                .or(() -> SharedErrorRules.kindOf(status, error))
                .orElseGet(() -> kindOfStatus(status));
    }

    private static FailureKind kindOfStatus(int status) {
        return switch (status) {
            case 403 -> FailureKind.KEY_FORBIDDEN;
            case 404, 405, 410 -> FailureKind.MODEL_MISSING;
            case 408, 499, 504 -> FailureKind.TIMEOUT;
            case 413 -> FailureKind.TOO_LARGE_FOR_PROVIDER;
            case 424 -> FailureKind.SERVER_ERROR;
            case 429 -> FailureKind.RATE_LIMITED;
            default ->
                switch (status / 100) {
                    case 4 -> FailureKind.BAD_REQUEST;
                    case 5 -> FailureKind.SERVER_ERROR;
                    default -> FailureKind.BAD_REPLY;
                };
        };
    }

    /** Infers the status that an error would have had, if it had not come inside a reply that began with 200. */
    private int statusInBody() {
        String codes = error.codes();
        for (String member : List.of("code", "status_code")) {
            String code = Json.text(error.json(), member);
            if (code.matches("[45]\\d\\d")) {
                return Integer.parseInt(code);
            }
        }
        if (codes.contains("rate_limit") || codes.contains("slow_down") || codes.contains("too_many_requests")) {
            return 429;
        }
        if (codes.contains("authentication_error")) {
            return 401;
        }
        return error.hasCode(INVALID_REQUEST_CODE) ? 400 : 500;
    }

    /** A provider may answer in another dialect's envelope, as Vertex does when it refuses a call to Claude itself. */
    private boolean isInEnvelopeOf(Dialect dialect) {
        JsonNode root = JsonTrees.parseOrMissing(error.body());
        return !error.message().isEmpty()
                && root.path("error").path("message").isString()
                && (dialect != Dialect.MESSAGES || Json.text(root, "type").equals("error"));
    }

    private @Nullable Duration retryDelay(@Nullable Duration header) {
        return header != null ? header : RetryDelayParser.parse(error);
    }
}
