package io.drover.provider;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Says what a provider's error means. The status alone does not: an empty account comes as 400, 402 or 429. */
public final class ProviderErrorClassifier {
    private static final int LONGEST_MESSAGE = 2000;

    private static final Pattern MONEY_CODE =
            pattern("insufficient_quota|credit_balance|spend_limit|usage_limit_exceeded|billing_");
    /** This and the next two are anchored, since a 400 may quote the caller, who must not be able to have a key set aside. */
    private static final Pattern MONEY_TEXT =
            pattern("^[a-z ]{0,20}(credit balance is too low|reached your specified)");

    private static final Pattern DISABLED_TEXT = pattern("^This organization has been disabled");
    private static final Pattern LOCATION_TEXT = pattern("^User location is not supported");

    /** OpenRouter's 402 for one request that costs more than the account has left, while cheaper ones still pass. */
    private static final Pattern TOO_COSTLY =
            pattern("weight_exceeds_budget|requires more credits, or fewer max_tokens|^prompt tokens limit exceeded");

    private static final Pattern CREDIT_IN_FLIGHT = pattern("in_flight_budget|your current in-flight requests");

    /** Gemini answers 403 for a cache or a file that has expired, or that belongs to another project. */
    private static final Pattern NO_STATE_OF_GEMINI =
            pattern("^CachedContent not found|permission to access the (File|CachedContent)");

    /** Gemini and Anthropic refuse these keys and accounts with a 400. */
    private static final Pattern KEY_CODE =
            pattern("API_KEY_INVALID|organization_on_hold|key_creator_not_member|cmek_key_(disabled|network_blocked)");

    /** Few compatible servers have a code for it, and each has its own words. */
    private static final Pattern OVERFLOW = pattern(
            "context_length_exceeded|prompt is too long|maximum context length"
                    + "|exceeds the (context window|available context size|maximum number of tokens)|exceed context limit"
                    + "|prompt too long|input is too long|maximum prompt length|reduce the length of the messages"
                    + "|(greater|longer) than the (model.s )?context length|exceeded model token limit|context window exceeds limit");

    /** The codes with which a stream that began with 200 blames the request. */
    private static final Pattern REQUEST_CODE = pattern("invalid_|image|_policy|data_residency");

    private static final Pattern NO_MODEL =
            pattern("model_not_found|DeploymentNotFound|^ *model not exist|is not a valid model ID");
    private static final Pattern NO_STATE =
            pattern("previous_response_not_found|(previous response|item|conversation) with id .* not found");
    private static final Pattern BAD_STATE =
            pattern("invalid .?signature|thought.signature|invalid_encrypted_content|encrypted content.*could not be"
                    + "|thinking.*cannot be modified|bound to a different conversation|expected .thinking|must be passed back|item with id .rs_"
                    + "|must be verified to generate reasoning summaries");
    private static final Pattern WAIT_IN_TEXT =
            pattern("(?:retry|try again) (?:in|after) (?:(\\d{1,4})m)?(\\d{1,6}(?:\\.\\d{1,12})?) ?(ms|s)");
    private static final Pattern DAILY_QUOTA = pattern("\"quotaId\":\"[^\"]*(PerDay|Daily)");

    private final Dialect dialect;
    private final String body;
    private final JsonNode error;
    private final String message;
    private final String codes;

    private ProviderErrorClassifier(Dialect dialect, String body) {
        this.dialect = dialect;
        this.body = body;
        JsonNode root = JsonTrees.parseOrMissing(body);
        JsonNode envelope = root.isArray() ? root.path(0) : root.has("response") ? root.path("response") : root;
        this.error = envelope.path("error").isObject() ? envelope.path("error") : envelope;
        String said = Stream.of("message", "error", "detail")
                .map(name -> Json.text(error, name))
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("");
        this.message = said.substring(0, Math.min(said.length(), LONGEST_MESSAGE));
        this.codes = String.join(
                " ",
                Json.text(error, "type"),
                Json.text(error, "code"),
                Json.text(error.path("details"), "error_code"),
                Json.text(error.path("metadata"), "reason"),
                Json.text(error.path("metadata"), "limit_source"),
                error.path("details").findValues("reason").toString());
    }

    /**
     * @param status 200 for an error inside a stream or a reply
     * @param retryAfter from the headers
     */
    public static CallFailure classify(Dialect dialect, int status, String body, @Nullable Duration retryAfter) {
        return new ProviderErrorClassifier(dialect, body).failure(status, retryAfter);
    }

    private CallFailure failure(int status, @Nullable Duration retryAfter) {
        boolean underSuccess = status / 100 == 2;
        FailureKind kind = kind(underSuccess ? statusInBody() : status);
        if (underSuccess && kind == FailureKind.BAD_REQUEST) {
            // Any error before content lets the next target try; this one says nothing about the provider's health.
            kind = FailureKind.INEXPRESSIBLE;
        }
        String words = message.isEmpty() ? "It answered " + (underSuccess ? "with an error." : status + ".") : message;
        boolean callersToRead = (kind == FailureKind.BAD_REQUEST
                        || kind == FailureKind.STATE_NOT_HELD
                        || kind == FailureKind.STATE_REFUSED)
                && !underSuccess
                && status != 403
                && status != 404
                && !message.isEmpty()
                && JsonTrees.parseOrMissing(body).path("error").isObject();
        return new CallFailure(
                kind,
                words,
                kind.status() == 429 || kind.isProviderFault() ? waitFor(retryAfter) : null,
                callersToRead ? new CallFailure.ProviderResponse(dialect, status, body) : null);
    }

    private FailureKind kind(int status) {
        if (status == 402 && says(TOO_COSTLY)) {
            return FailureKind.TOO_LARGE_FOR_PROVIDER;
        }
        if (status == 402 && says(CREDIT_IN_FLIGHT)) {
            return FailureKind.CREDIT_RESERVED;
        }
        if (status == 402 || MONEY_CODE.matcher(codes).find() || anthropicSays(MONEY_TEXT)) {
            return FailureKind.OUT_OF_MONEY;
        }
        if (status == 401 || KEY_CODE.matcher(codes).find() || anthropicSays(DISABLED_TEXT)) {
            return FailureKind.KEY_REFUSED;
        }
        if (Json.text(error, "status").equals("FAILED_PRECONDITION") && says(LOCATION_TEXT)) {
            return FailureKind.KEY_FORBIDDEN;
        }
        if (status == 429) {
            return message.startsWith("Request too large")
                    ? FailureKind.TOO_LARGE_FOR_PROVIDER
                    : FailureKind.RATE_LIMITED;
        }
        if (says(OVERFLOW)) {
            return FailureKind.PROMPT_TOO_LONG;
        }
        if (status / 100 == 4 && says(BAD_STATE)) {
            return FailureKind.STATE_REFUSED;
        }
        if (says(NO_STATE) || says(NO_STATE_OF_GEMINI)) {
            return FailureKind.STATE_NOT_HELD;
        }
        return switch (status) {
            case 403 -> FailureKind.KEY_FORBIDDEN;
            case 404, 405, 410 -> FailureKind.MODEL_MISSING;
            case 408, 504 -> FailureKind.TIMEOUT;
            case 413 -> FailureKind.TOO_LARGE_FOR_PROVIDER;
            default ->
                switch (status / 100) {
                    case 4 -> says(NO_MODEL) ? FailureKind.MODEL_MISSING : FailureKind.BAD_REQUEST;
                    case 5 -> FailureKind.SERVER_ERROR;
                    default -> FailureKind.BAD_REPLY;
                };
        };
    }

    /** Its complaint of an unknown field begins with that field's name, which is the caller's to choose. */
    private boolean anthropicSays(Pattern pattern) {
        return dialect == Dialect.MESSAGES && pattern.matcher(message).find() && !body.contains("Extra inputs");
    }

    private boolean says(Pattern pattern) {
        return pattern.matcher(codes).find() || pattern.matcher(message).find();
    }

    private int statusInBody() {
        String code = Json.text(error, "code");
        if (code.matches("[45]\\d\\d")) {
            return Integer.parseInt(code);
        }
        if (codes.contains("rate_limit") || codes.contains("slow_down") || codes.contains("too_many_requests")) {
            return 429;
        }
        if (codes.contains("authentication_error") || codes.contains("invalid_api_key")) {
            return 401;
        }
        return REQUEST_CODE.matcher(codes).find() ? 400 : 500;
    }

    private @Nullable Duration waitFor(@Nullable Duration header) {
        if (header != null) {
            return header;
        }
        // Gemini gives a spent daily quota the same few seconds of RetryInfo as any other.
        if (DAILY_QUOTA.matcher(error.path("details").toString()).find()) {
            return Duration.ofHours(1);
        }
        String delay = error.path("details").findValues("retryDelay").stream()
                .map(node -> node.asString(""))
                .findFirst()
                .orElse("");
        Matcher wait = WAIT_IN_TEXT.matcher("retry in " + delay + " " + message);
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
