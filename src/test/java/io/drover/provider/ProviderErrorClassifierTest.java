package io.drover.provider;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.provider.spi.ProviderAddress;
import io.drover.provider.spi.ProviderError;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks the kind of failure and the wait that are derived from providers' errors. */
class ProviderErrorClassifierTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CHAT     | 400 | BAD_REQUEST     | {"error":{"message":"Unknown parameter: foo"}}
            CHAT     | 400 | PROMPT_TOO_LONG | {"error":{"code":"context_length_exceeded"}}
            MESSAGES | 400 | PROMPT_TOO_LONG | {"error":{"message":"prompt is too long: 201000 tokens > 200000 maximum"}}
            MESSAGES | 400 | OUT_OF_MONEY    | {"error":{"message":"Your credit balance is too low"}}
            MESSAGES | 400 | BAD_REQUEST     | {"error":{"message":"credit balance is too low: Extra inputs are not permitted"}}
            CHAT     | 402 | OUT_OF_MONEY    | {"error":{"message":"Insufficient Balance"}}
            CHAT     | 429 | OUT_OF_MONEY    | {"error":{"code":"insufficient_quota"}}
            CHAT     | 429 | RATE_LIMITED    | {"error":{"code":"rate_limit_exceeded"}}
            CHAT     | 429 | TOO_LARGE_FOR_PROVIDER | {"error":{"message":"Request too large for this model"}}
            CHAT     | 401 | KEY_REFUSED     | ''
            GEMINI   | 400 | KEY_REFUSED     | [{"error":{"details":[{"reason":"API_KEY_INVALID"}]}}]
            CHAT     | 403 | KEY_FORBIDDEN   | {}
            CHAT     | 404 | MODEL_MISSING   | {"error":"no such model"}
            CHAT     | 400 | MODEL_MISSING   | {"error":{"message":"Model Not Exist"}}
            RESPONSES | 400 | STATE_NOT_HELD | {"error":{"code":"previous_response_not_found"}}
            CHAT     | 408 | TIMEOUT         | null
            CHAT     | 502 | SERVER_ERROR    | <html>Bad gateway</html>
            MESSAGES | 529 | SERVER_ERROR    | {"error":{"type":"overloaded_error"}}
            CHAT     | 500 | SERVER_ERROR    | {"error":{"message":{"nested":1},"details":[{"reason":{"a":1}}]}}
            CHAT     | 301 | BAD_REPLY       | ''
            MESSAGES | 200 | SERVER_ERROR    | {"type":"error","error":{"type":"overloaded_error"}}
            CHAT     | 200 | RATE_LIMITED    | {"error":{"code":429}}
            RESPONSES | 200 | RATE_LIMITED   | {"type":"response.failed","response":{"error":{"code":"rate_limit_exceeded"}}}
            CHAT     | 200 | INEXPRESSIBLE   | {"error":{"type":"invalid_request_error"}}
            RESPONSES | 200 | RATE_LIMITED   | {"type":"error","error":{"type":"too_many_requests","code":"no_capacity"}}
            RESPONSES | 200 | INEXPRESSIBLE  | {"response":{"error":{"code":"failed_to_download_image"}}}
            RESPONSES | 200 | INEXPRESSIBLE  | {"response":{"error":{"code":"bio_policy"}}}
            RESPONSES | 400 | STATE_REFUSED  | {"error":{"message":"Your organization must be verified to generate reasoning summaries."}}
            MESSAGES | 400 | KEY_REFUSED     | {"error":{"details":{"error_code":"organization_on_hold"}}}
            MESSAGES | 400 | KEY_REFUSED     | {"error":{"details":{"error_code":"cmek_key_disabled"}}}
            MESSAGES | 400 | KEY_REFUSED     | {"error":{"message":"This organization has been disabled."}}
            MESSAGES | 400 | BAD_REQUEST     | {"error":{"message":"This organization has been disabled.\\n: Extra inputs are not permitted"}}
            GEMINI   | 400 | KEY_FORBIDDEN   | {"error":{"status":"FAILED_PRECONDITION","message":"User location is not supported for the API use."}}
            GEMINI   | 400 | BAD_REQUEST     | {"error":{"status":"FAILED_PRECONDITION","message":"The file is not ready."}}
            CHAT     | 400 | PROMPT_TOO_LONG | {"error":"This model's maximum prompt length is 131072 but the request has more."}
            CHAT     | 400 | PROMPT_TOO_LONG | {"message":"The input (9000 tokens) is longer than the model's context length (8192 tokens)."}
            """)
    void anErrorIsJudgedByItsBodyAsWellAsItsStatus(Dialect dialect, int status, FailureKind kind, String body) {
        assertThat(classify(typeThatSpeaks(dialect), dialect, status, body, null)
                        .kind())
                .isEqualTo(kind);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            400 | KEY_REFUSED     | [{"error":{"details":[{"reason":"API_KEY_INVALID"}]}}]
            403 | STATE_NOT_HELD  | {"error":{"message":"CachedContent not found"}}
            400 | PROMPT_TOO_LONG | {"error":{"message":"prompt is too long: 201000 tokens > 200000 maximum"}}
            400 | KEY_REFUSED     | {"code":"invalid-argument","error":"Incorrect API key provided: ab***cd."}
            400 | BAD_REQUEST     | {"error":{"message":"Unknown parameter: Incorrect API key provided"}}
            422 | BAD_REQUEST     | {"error":{"message":"Invalid API key: Extra inputs are not permitted"}}
            400 | BAD_REQUEST     | {"error":{"message":"Provider returned error","metadata":{"raw":"Invalid API key"}}}
            400 | PROMPT_TOO_LONG | {"error":{"message":"Provider returned error","metadata":{"raw":"prompt is too long"}}}
            429 | OUT_OF_MONEY    | {"error":{"code":"1113","message":"Insufficient balance. Please recharge."}}
            429 | OUT_OF_MONEY    | {"error":{"type":"exceeded_current_quota_error"}}
            200 | OUT_OF_MONEY    | {"base_resp":{"status_code":1008,"status_msg":"insufficient balance"}}
            429 | RATE_LIMITED    | {"error":{"message":"Slow down, or reduce the length of the messages."}}
            498 | NO_CAPACITY     | {"error":{"message":"The tier is full."}}
            424 | SERVER_ERROR    | {"Message":"The model failed."}
            400 | MODEL_MISSING   | {"type":"invalid_model","message":"No."}
            400 | MODEL_MISSING   | {"error":"Model not found: m"}
            400 | MODEL_MISSING   | {"error":{"message":"The model `m` does not exist"}}
            400 | MODEL_MISSING   | [{"error":{"code":400,"message":"Publisher Model `m` is not servable in region r."}}]
            400 | BAD_REQUEST     | {"error":{"message":"The tool t does not exist for this model."}}
            400 | PROMPT_TOO_LONG | {"error":{"type":"too_many_prompt_tokens"}}
            400 | PROMPT_TOO_LONG | {"error":{"message":"Range of input length should be [1, 100]"}}
            400 | PROMPT_TOO_LONG | {"message":"Prompt contains 9 tokens, too large for model with 8"}
            400 | PROMPT_TOO_LONG | {"error":{"message":"Prompt exceeds max length"}}
            400 | PROMPT_TOO_LONG | {"error":{"message":"invalid params, context window exceeds limit"}}
            500 | PROMPT_TOO_LONG | {"error":{"message":"Context size has been exceeded."}}
            400 | STATE_REFUSED   | {"error":{"message":"thinking is enabled but reasoning_content is missing"}}
            403 | BAD_REQUEST     | {"error":{"message":"Flagged.","metadata":{"flagged_input":"x"}}}
            200 | INEXPRESSIBLE   | {"error":{"code":"content_filter"}}
            500 | SERVER_ERROR    | {"error":{"code":"content_filter_error"}}
            400 | BAD_REQUEST     | {"error":{"message":"Your credit balance is too low"}}
            400 | BAD_REQUEST     | {"error":{"message":"This organization has been disabled."}}
            """)
    void aProxyIsJudgedByTheSharedRulesButNotByAnotherAdaptersOwn(int status, FailureKind kind, String body) {
        assertThat(classify(ProviderType.OPENAI_COMPATIBLE, Dialect.CHAT, status, body, null)
                        .kind())
                .isEqualTo(kind);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PT9S | PT9S     | {"error":{"message":"Please try again in 1.5s."}}
                 | PT1.5S   | {"error":{"message":"Please try again in 1.5s."}}
                 | PT0.02S  | {"error":{"message":"Please try again in 20ms."}}
                 | PT7M12S  | {"error":{"message":"Please try again in 7m12s."}}
                 | PT1H2M3S | {"error":{"message":"Please try again in 1h2m3s."}}
                 | PT20S    | {"error":{"message":"Please retry after 20 seconds."}}
                 | PT37S    | {"error":{"details":[{"retryDelay":"37s"}]}}
                 | PT1H     | {"error":{"details":[{"violations":[{"quotaId":"RequestsPerDay"}]},{"retryDelay":"3s"}]}}
                 | PT1H     | {"message":"Too many tokens per day, please wait."}
                 |          | {"error":{"message":"Slow down."}}
            """)
    void theWaitComesFromTheHeaderOrElseTheBody(@Nullable Duration header, @Nullable Duration wait, String body) {
        assertThat(classify(ProviderType.OPENAI_COMPATIBLE, Dialect.CHAT, 429, body, header)
                        .retryAfter())
                .isEqualTo(wait);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | {"type":"error","error":{"type":"invalid_request_error","message":"Too hot."}}
            false | [{"type":"error","error":{"type":"invalid_request_error","message":"Too hot."}}]
            false | {"error":{"code":400,"status":"INVALID_ARGUMENT","message":"Too hot."}}
            false | [{"error":{"code":400,"status":"INVALID_ARGUMENT","message":"Too hot."}}]
            false | {"detail":[{"msg":"Too hot."}]}
            """)
    void anErrorIsRelayedUnchangedOnlyInTheEnvelopeOfItsDialect(boolean relayed, String body) {
        CallFailure failure = classify(ProviderType.VERTEX, Dialect.MESSAGES, 400, body, null);

        assertThat(failure.getMessage()).contains("Too hot.");
        assertThat(failure.providerResponse() != null).isEqualTo(relayed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            LLAMACPP   | 500 | PROMPT_TOO_LONG | {"error":{"message":"input (900 tokens) is too large to process."}}
            OPENROUTER | 400 | MODEL_MISSING   | {"error":{"message":"Model a/b does not exist"}}
            ZAI        | 400 | MODEL_MISSING   | {"error":{"code":"1211"}}
            ZAI        | 400 | BAD_REQUEST     | {"error":{"code":"12110"}}
            MINIMAX    | 200 | KEY_REFUSED     | {"base_resp":{"status_code":1004}}
            """)
    void aServersOwnCodesAndWordingAreUnderstood(ProviderType type, int status, FailureKind kind, String body) {
        assertThat(classify(type, Dialect.CHAT, status, body, null).kind()).isEqualTo(kind);
    }

    private static CallFailure classify(
            ProviderType type, Dialect dialect, int status, String body, @Nullable Duration retryAfter) {
        return ProviderErrorClassifier.classify(type.adapter(), dialect, status, ProviderError.parse(body), retryAfter);
    }

    private static ProviderType typeThatSpeaks(Dialect dialect) {
        return Stream.of(ProviderType.values())
                .filter(type -> type.adapter()
                                .apiFor(ProviderAddress.of(""), "", Dialect.MESSAGES, Operation.GENERATE)
                                .dialect()
                        == dialect)
                .findFirst()
                .orElseThrow();
    }
}
