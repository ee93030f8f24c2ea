package io.drover.gateway.cloud;

import static io.drover.testing.EventStreamFrames.chunk;
import static io.drover.testing.EventStreamFrames.event;
import static io.drover.testing.EventStreamFrames.exception;
import static io.drover.testing.EventStreamFrames.stream;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.Gate;
import io.drover.testing.GatewayTest;
import io.drover.testing.OpenStream;
import io.drover.testing.ReceivedRequest;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests the replies, event streams and errors of Bedrock's InvokeModel and Converse. */
class BedrockRepliesTest extends GatewayTest {
    private static final byte[] START = event("messageStart", "{\"role\":\"assistant\"}");
    private static final byte[] TEXT =
            event("contentBlockDelta", "{\"contentBlockIndex\":0,\"delta\":{\"text\":\"From Nova\"}}");
    private static final byte[] STOP = event("messageStop", "{\"stopReason\":\"end_turn\"}");
    private static final byte[] METADATA = event("metadata", "{\"usage\":{\"inputTokens\":1234,\"outputTokens\":5}}");
    private static final String WHOLE = """
            {"output":{"message":{"role":"assistant","content":[{"text":"From Nova"}]}},"stopReason":"end_turn",
             "usage":{"inputTokens":1234,"outputTokens":5}}""";

    private final ScriptedProvider bedrock = provider("aws");

    /** Each test has its own key, because the cooldown of a refused key survives a reload. */
    @BeforeEach
    void configureBedrock() {
        configure("""
                resilience: {attempts: 2, queue-timeout: 0s}
                providers:
                  - {name: aws, type: bedrock, region: us-east-1, base-url: <aws>, api-keys: [%s]}
                  - {name: spare, type: openai-compatible, base-url: <spare>}
                models:
                  - {name: claude, deployments: [{provider: aws, model: us.anthropic.claude-sonnet-4-6}]}
                  - {name: nova, deployments: [{provider: aws, model: "us.amazon.nova-2-lite-v1:0"}]}
                  - {name: backed, deployments: [{provider: aws, model: "us.amazon.nova-pro-v1:0"}], fallbacks: [spare]}
                  - {name: spare, deployments: [{provider: spare, model: upstream}]}
                  - name: hidden
                    deployments: [{provider: aws, model: "arn:aws:bedrock:us-east-1:111122223333:application-inference-profile/a1"}]
                    accepts: {converse-family: nova}
                """.formatted(UUID.randomUUID()));
    }

    @Test
    void aMessagesCallerGetsInvokeModelsChunksAsAnthropicsOwnStream() {
        bedrock.next(stream(Sample.MESSAGES.events().stream()
                .map(event -> chunk(event.substring(event.indexOf('{')).strip()))
                .toList()));

        try (OpenStream reply = client.stream(Sample.MESSAGES, "claude")) {
            assertThat(reply.readAll()).isEqualTo(Sample.MESSAGES.stream());
            assertThat(reply.header("content-type")).startsWith("text/event-stream");
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyDialectReachesNovaThroughConverse(Sample caller) {
        bedrock.next(Script.ok(WHOLE), stream(List.of(START, TEXT, STOP, METADATA)));

        assertThat(client.call(caller, "nova").body()).contains("From Nova", "1234");
        assertThat(client.stream(caller, "nova").readAll()).contains("From Nova", "1234");
        assertThat(bedrock.requests())
                .map(ReceivedRequest::target)
                .containsExactly(
                        "/model/us.amazon.nova-2-lite-v1%3A0/converse",
                        "/model/us.amazon.nova-2-lite-v1%3A0/converse-stream");
    }

    @Test
    void anArnThatHidesItsModelTakesTheConfiguredFamily() {
        bedrock.next(Script.ok(WHOLE));

        client.send(
                "POST",
                "/v1/chat/completions",
                "{'model':'hidden','reasoning_effort':'low','messages':[{'role':'user','content':'Hi'}]}");

        assertThat(bedrock.onlyRequest().target()).endsWith("profile%2Fa1/converse");
        assertThat(bedrock.onlyRequest().body()).contains("\"maxReasoningEffort\":\"low\"");
    }

    @Test
    void anExceptionOrACorruptFrameBeforeContentFailsOver() {
        byte[] corrupt = TEXT.clone();
        corrupt[20] ^= 1;

        for (byte[] failure : List.of(
                exception("validationException", "No."), exception("internalServerException", "No."), corrupt)) {
            bedrock.next(stream(List.of(START, failure)));
            assertThat(client.stream(Sample.CHAT, "backed").readAll()).isEqualTo(Sample.CHAT.stream());
        }
        assertThat(bedrock.requests()).hasSize(3);
    }

    @Test
    void anExceptionAfterContentEndsTheStreamInAnErrorOfItsType() {
        Gate gate = new Gate();
        bedrock.next(
                stream(List.of(START, TEXT)).waitFor(gate).send(exception("throttlingException", "Too many tokens.")));

        try (OpenStream reply = client.stream(Sample.MESSAGES, "backed")) {
            reply.readUntil("From Nova");
            gate.open();
            assertThat(reply.readAll())
                    .contains("event: error", "rate_limit_error")
                    .doesNotContain("message_stop");
        }
        assertThat(provider("spare").requests()).isEmpty();
    }

    @Test
    void aStreamIsCompleteOnlyIfItsStopReasonArrived() {
        bedrock.next(
                stream(List.of(START, TEXT, Arrays.copyOf(STOP, STOP.length - 1))), stream(List.of(START, TEXT, STOP)));

        assertThat(client.stream(Sample.MESSAGES, "nova").readAll())
                .contains("event: error")
                .doesNotContain("message_stop");
        assertThat(client.stream(Sample.MESSAGES, "nova").readAll()).contains("message_stop");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            400 | ServiceQuotaExceededException | Over the quota.                                                     | rate_limited
            429 | ModelNotReadyException        | The model is loading.                                               | no_capacity
            408 | ModelTimeoutException         | Too slow.                                                           | timeout
            424 | ModelErrorException           | The model failed.                                                   | server_error
            400 | ValidationException           | The provided model identifier is invalid.                           | model_missing
            400 | ValidationException           | Invocation of model ID a.b with on-demand throughput isn’t supported. | model_missing
            400 | ValidationException           | Input is too long for requested model.                              | prompt_too_long
            400 | ValidationException           | The model returned the following errors: Input Tokens Exceeded: 9   | prompt_too_long
            400 | ValidationException           | The provided service tier is not supported for this model.          | inexpressible
            403 | ExpiredTokenException         | Expired.                                                            | key_refused
            403 | AccessDeniedException         | Authentication failed: check your key.                              | key_refused
            403 | AccessDeniedException         | You have no access to this model.                                   | key_forbidden
            400 | ValidationException           | Authentication failed: Extra inputs are not permitted               | bad_request
            400 | ValidationException           | The model returned the following errors: ThrottlingException        | bad_request
            """)
    void anErrorIsClassifiedByItsTypeAndItsWording(int status, String type, String message, String outcome) {
        bedrock.always(Script.status(status, "{\"message\":\"" + message + "\"}")
                .header("x-amzn-ErrorType", type + ":http://internal.example/bedrock/"));

        assertFirstAttempt(client.chat("nova").header("x-drover-call-id"), outcome);
    }

    @ParameterizedTest
    @CsvSource({
        "throttlingException, rate_limited",
        "modelTimeoutException, timeout",
        "modelStreamErrorException, server_error",
        "serviceUnavailableException, server_error",
        "validationException, inexpressible"
    })
    void anExceptionFrameIsClassifiedByItsType(String type, String outcome) {
        bedrock.always(stream(List.of(exception(type, "No."))));

        assertFirstAttempt(client.stream(Sample.MESSAGES, "claude").header("x-drover-call-id"), outcome);
    }

    @Test
    void aSpentDailyQuotaAsksForALongWait() {
        bedrock.always(
                Script.status(429, "{\"message\":\"Too many tokens per day, please wait before trying again.\"}"));

        ClientResponse reply = client.chat("nova");

        assertThat(reply.status()).isEqualTo(429);
        assertThat(Integer.valueOf(reply.header("retry-after"))).isGreaterThanOrEqualTo(600);
    }

    @Test
    void anUnknownOperationIsAnErrorDespiteItsStatus() {
        bedrock.always(
                Script.ok(
                        "{\"Output\":{\"__type\":\"com.amazon.coral.service#UnknownOperationException\"},\"Version\":\"1.0\"}"));

        assertThat(client.chat("nova").body()).contains("model_missing", "UnknownOperationException");
        assertThat(client.stream(Sample.CHAT, "claude").readAll()).contains("model_missing");
    }

    private void assertFirstAttempt(@Nullable String callId, String outcome) {
        assertThat(output.awaitCallLog(callId).at("/attempts/0").asString()).endsWith(" " + outcome);
    }
}
