package io.drover.gateway.failover;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests which failures lead to a retry or a fallback, and which go back to the caller. */
class FailoverTest extends FailoverTestBase {

    static Stream<Arguments> causes() {
        return Stream.of(
                Arguments.argumentSet("408", error(408, "")),
                Arguments.argumentSet("429", error(429, "")),
                Arguments.argumentSet("500", error(500, "")),
                Arguments.argumentSet("529", error(529, "")),
                Arguments.argumentSet("refused key", error(401, "")),
                Arguments.argumentSet("forbidden key", error(403, "")),
                Arguments.argumentSet("empty account", error(429, "insufficient_quota")),
                Arguments.argumentSet("missing model", error(404, "model_not_found")),
                Arguments.argumentSet("prompt too long", error(400, "context_length_exceeded")),
                Arguments.argumentSet("error under 200", error(200, "")),
                Arguments.argumentSet("page under 200", Script.ok("<html>")),
                Arguments.argumentSet("reset", Script.status(200).reset()),
                Arguments.argumentSet("cut body", Script.ok("{\"id\":").cut()));
    }

    @ParameterizedTest
    @MethodSource("causes")
    void theFallbackAnswersAndNothingOfTheFailureShows(Script cause) {
        configureModels(M_THEN_F, "");
        a.always(cause.header("x-request-id", "the-losers"));

        ClientResponse answer = client.chat("m");

        assertThat(answer.body()).isEqualTo(Sample.CHAT.reply());
        assertThat(answer.header("x-drover-model")).isEqualTo("f");
        assertThat(answer.header("x-drover-attempts")).isEqualTo("2");
        assertThat(answer.header("x-request-id")).isNull();
    }

    @Test
    void aRefusedConnectionLeadsToTheFallback() {
        configureModels(M_THEN_F, "");
        a.close();

        assertThat(answeringProvider()).isEqualTo("b");
    }

    @Test
    void anyOtherBadRequestGoesBackToTheCaller() {
        configureModels(M_THEN_F, "");
        a.next(error(400, "invalid_value"));

        ClientResponse answer = client.chat("m");

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.error()).isEqualTo("It went wrong.");
        assertThat(b.requests()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {500, 504})
    void theLastTargetIsTriedAgain(int status) {
        configureModels(M_ALONE, "");
        a.next(error(status, ""));

        assertThat(answeringProvider()).isEqualTo("a");
        assertThat(a.requests()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"503, queue-timeout, 502", "529, queue-timeout, 502", "503, total-timeout, 504"})
    void aServerErrorsWaitThatIsTooLongIsPassedOn(int status, String limit, int told) {
        configureModels(M_ALONE, limit + ": 10s");
        a.always(error(status, "").header("retry-after", "25"));

        ClientResponse answer = client.chat("m");

        assertThat(answer.status()).isEqualTo(told);
        assertThat(answer.header("retry-after")).asInt().isBetween(15, 26);
        assertThat(a.requests()).hasSize(1);
    }

    @Test
    void withFallbacksOffTheCallFailsOnceItsAttemptsAreUsed() {
        configureModels(M_THEN_F, "attempts: 2");
        a.always(error(503, ""));

        assertThat(client.header("x-drover-fallback", "off").chat("m").status()).isEqualTo(502);
        assertThat(a.requests()).hasSize(2);
        assertThat(b.requests()).isEmpty();
    }

    @Test
    void totalTimeoutIsNotHeldAgainstATargetThatWasAskedLate() {
        configureModels(M_THEN_F, "first-content-timeout: 3s, total-timeout: 4s, breaker: {failures: 1}");
        a.next(Script.stream().stall());
        b.next(Script.stream().stall());

        assertThat(client.stream(Sample.CHAT, "m").status()).isEqualTo(504);
        assertThat(deploymentField("m@a", "/breaker")).isEqualTo("open");
        assertThat(deploymentField("f@b", "/breaker")).isEqualTo("closed");
    }

    @Test
    void aStoredResponseIsContinuedWithTheKeyThatMadeIt() {
        configureModels(M_POOLED, "");
        client.call(Sample.RESPONSES, "m");

        client.post("/v1/responses", "{\"model\":\"m\",\"input\":\"More\",\"previous_response_id\":\"resp_1\"}");

        assertThat(keyOf(pool.request(1))).isEqualTo(keyOf(pool.request(0)));
    }

    @Test
    void aResponseThatThisReplicaNeverSawIsSoughtKeyByKey() {
        configureModels(M_POOLED, "");
        pool.next(error(400, "previous_response_not_found"));

        ClientResponse answer = client.post(
                "/v1/responses", "{\"model\":\"m\",\"input\":\"More\",\"previous_response_id\":\"resp_9\"}");

        assertThat(answer.status()).isEqualTo(200);
        assertThat(pool.requests()).map(FailoverTestBase::keyOf).containsExactlyInAnyOrder("1", "2");
    }
}
