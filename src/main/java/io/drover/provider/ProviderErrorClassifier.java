package io.drover.provider;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import io.drover.provider.spi.ProviderAdapter;
import io.drover.provider.spi.ProviderError;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a provider's error means, from its body as well as its status. The status alone is not enough: an
 * account with no credit is reported as 400, 402 or 429.
 *
 * <p>These rules apply to every provider, even where they match one vendor's wording, because a compatible server may
 * be a proxy that relays any vendor's errors. An adapter adds its own rules in
 * {@link ProviderAdapter#classifyOwnError}.
 */
public final class ProviderErrorClassifier {

    private static final Pattern OUT_OF_MONEY_CODE =
            pattern("insufficient_quota|credit_balance|spend_limit|usage_limit_exceeded|billing_");

    /** This pattern is anchored, because a 400 may quote the caller, who must not be able to put a key in cooldown. */
    private static final Pattern UNSUPPORTED_LOCATION = pattern("^User location is not supported");

    /**
     * OpenRouter answers 402 for one request that costs more than the account has left, while cheaper ones still pass.
     */
    private static final Pattern TOO_COSTLY =
            pattern("weight_exceeds_budget|requires more credits, or fewer max_tokens|^prompt tokens limit exceeded");

    private static final Pattern CREDIT_IN_FLIGHT = pattern("in_flight_budget|your current in-flight requests");

    /** Gemini answers 403 for a cache or a file that has expired, or that belongs to another project. */
    private static final Pattern GEMINI_STATE_NOT_FOUND =
            pattern("^CachedContent not found|permission to access the (File|CachedContent)");

    /** Gemini and Anthropic refuse these keys and accounts with a 400. */
    private static final Pattern KEY_REFUSED_CODE =
            pattern("API_KEY_INVALID|organization_on_hold|key_creator_not_member|cmek_key_(disabled|network_blocked)");

    /** Few compatible servers have a code for a prompt that is too long, and each words the error differently. */
    private static final Pattern PROMPT_TOO_LONG = pattern(
            "context_length_exceeded|prompt is too long|maximum context length"
                    + "|exceeds the (context window|available context size|maximum number of tokens)|exceed context limit"
                    + "|prompt too long|input is too long|maximum prompt length|reduce the length of the messages"
                    + "|(greater|longer) than the (model.s )?context length|exceeded model token limit|context window exceeds limit");

    /** Inside a reply that began with status 200, these codes mean that the request was invalid. */
    private static final Pattern INVALID_REQUEST_CODE = pattern("invalid_|image|_policy|data_residency");

    private static final Pattern MODEL_NOT_FOUND =
            pattern("model_not_found|DeploymentNotFound|^ *model not exist|is not a valid model ID");
    private static final Pattern STATE_NOT_FOUND =
            pattern("previous_response_not_found|(previous response|item|conversation) with id .* not found");
    private static final Pattern REASONING_STATE_REFUSED =
            pattern("invalid .?signature|thought.signature|invalid_encrypted_content|encrypted content.*could not be"
                    + "|thinking.*cannot be modified|bound to a different conversation|expected .thinking|must be passed back|item with id .rs_"
                    + "|must be verified to generate reasoning summaries");
    private static final Pattern RETRY_DELAY =
            pattern("(?:retry|try again) (?:in|after) (?:(\\d{1,4})m)?(\\d{1,6}(?:\\.\\d{1,12})?) ?(ms|s)");
    private static final Pattern DAILY_QUOTA = pattern("\"quotaId\":\"[^\"]*(PerDay|Daily)");

    private final ProviderAdapter adapter;
    private final ProviderError error;

    private ProviderErrorClassifier(ProviderAdapter adapter, ProviderError error) {
        this.adapter = adapter;
        this.error = error;
    }

    /** Converts an error to a failure, as {@link Provider#classifyError} describes. */
    public static CallFailure classify(
            ProviderAdapter adapter, Dialect dialect, int status, String body, @Nullable Duration retryAfter) {
        return new ProviderErrorClassifier(adapter, ProviderError.parse(body)).toFailure(dialect, status, retryAfter);
    }

    private CallFailure toFailure(Dialect dialect, int status, @Nullable Duration retryAfter) {
        boolean successStatus = status / 100 == 2;
        FailureKind kind = kindOf(successStatus ? statusInBody() : status);
        if (successStatus && kind == FailureKind.BAD_REQUEST) {
            // Any error before content lets the next target try. This kind does so without blaming the provider's
            // health.
            kind = FailureKind.INEXPRESSIBLE;
        }
        String message = error.message();
        boolean relayToCaller = (kind == FailureKind.BAD_REQUEST
                        || kind == FailureKind.STATE_NOT_HELD
                        || kind == FailureKind.STATE_REFUSED)
                && !successStatus
                && status != 403
                && status != 404
                && !message.isEmpty()
                && JsonTrees.parseOrMissing(error.body()).path("error").isObject();
        return new CallFailure(
                kind,
                message.isEmpty() ? "It answered " + (successStatus ? "with an error." : status + ".") : message,
                kind.status() == 429 || kind.isProviderFault() ? retryDelay(retryAfter) : null,
                relayToCaller ? new CallFailure.ProviderResponse(dialect, status, error.body()) : null);
    }

    private FailureKind kindOf(int status) {
        if (status == 402 && error.mentions(TOO_COSTLY)) {
            return FailureKind.TOO_LARGE_FOR_PROVIDER;
        }
        if (status == 402 && error.mentions(CREDIT_IN_FLIGHT)) {
            return FailureKind.CREDIT_RESERVED;
        }
        if (status == 402 || error.hasCode(OUT_OF_MONEY_CODE)) {
            return FailureKind.OUT_OF_MONEY;
        }
        FailureKind adapterKind = adapter.classifyOwnError(error);
        if (adapterKind != null) {
            return adapterKind;
        }
        if (status == 401 || error.hasCode(KEY_REFUSED_CODE)) {
            return FailureKind.KEY_REFUSED;
        }
        if (Json.text(error.json(), "status").equals("FAILED_PRECONDITION") && error.mentions(UNSUPPORTED_LOCATION)) {
            return FailureKind.KEY_FORBIDDEN;
        }
        if (status == 429) {
            return error.message().startsWith("Request too large")
                    ? FailureKind.TOO_LARGE_FOR_PROVIDER
                    : FailureKind.RATE_LIMITED;
        }
        if (error.mentions(PROMPT_TOO_LONG)) {
            return FailureKind.PROMPT_TOO_LONG;
        }
        if (status / 100 == 4 && error.mentions(REASONING_STATE_REFUSED)) {
            return FailureKind.STATE_REFUSED;
        }
        if (error.mentions(STATE_NOT_FOUND) || error.mentions(GEMINI_STATE_NOT_FOUND)) {
            return FailureKind.STATE_NOT_HELD;
        }
        return switch (status) {
            case 403 -> FailureKind.KEY_FORBIDDEN;
            case 404, 405, 410 -> FailureKind.MODEL_MISSING;
            case 408, 504 -> FailureKind.TIMEOUT;
            case 413 -> FailureKind.TOO_LARGE_FOR_PROVIDER;
            default ->
                switch (status / 100) {
                    case 4 -> error.mentions(MODEL_NOT_FOUND) ? FailureKind.MODEL_MISSING : FailureKind.BAD_REQUEST;
                    case 5 -> FailureKind.SERVER_ERROR;
                    default -> FailureKind.BAD_REPLY;
                };
        };
    }

    /** Infers the status that an error would have had, if it had not come inside a reply that began with 200. */
    private int statusInBody() {
        String codes = error.codes();
        String code = Json.text(error.json(), "code");
        if (code.matches("[45]\\d\\d")) {
            return Integer.parseInt(code);
        }
        if (codes.contains("rate_limit") || codes.contains("slow_down") || codes.contains("too_many_requests")) {
            return 429;
        }
        if (codes.contains("authentication_error") || codes.contains("invalid_api_key")) {
            return 401;
        }
        return error.hasCode(INVALID_REQUEST_CODE) ? 400 : 500;
    }

    /** Returns the wait that the header asks for, or else the wait that the body mentions. */
    private @Nullable Duration retryDelay(@Nullable Duration header) {
        if (header != null) {
            return header;
        }
        // Gemini asks for a wait of a few seconds even when a daily quota is spent.
        if (DAILY_QUOTA.matcher(error.json().path("details").toString()).find()) {
            return Duration.ofHours(1);
        }
        String delay = error.json().path("details").findValues("retryDelay").stream()
                .map(node -> node.asString(""))
                .findFirst()
                .orElse("");
        Matcher wait = RETRY_DELAY.matcher("retry in " + delay + " " + error.message());
        if (!wait.find()) {
            return null;
        }
        double millis = Double.parseDouble(wait.group(2)) * (wait.group(3).length() == 1 ? 1000 : 1);
        return Duration.ofMinutes(wait.group(1) == null ? 0 : Long.parseLong(wait.group(1)))
                .plusMillis((long) Math.ceil(millis));
    }

    private static Pattern pattern(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
    }
}
