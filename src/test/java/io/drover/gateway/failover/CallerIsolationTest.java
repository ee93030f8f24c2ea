package io.drover.gateway.failover;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Tests that the provider errors which one caller provokes take no deployment or provider key away from other callers.
 */
class CallerIsolationTest extends FailoverTestBase {

    private static final String POISON = Sample.CHAT.request("m", false).replace("Say hello", "poison");

    @Test
    void aCallCountsOnceAgainstTheBreakerHoweverOftenItIsTried() {
        configureModels(M_POOLED, "attempts: 3, breaker: {failures: 2}");
        answerPoisonWith(pool, error(500, ""));

        assertThat(poison(client).status()).isEqualTo(502);

        assertThat(pool.requests()).hasSize(3);
        assertThat(answeringProvider()).isEqualTo("pool");
    }

    @Test
    void aBreakerThatOneCallerOpenedKeepsOutThatCallerAlone() {
        configureModels(M_ALONE, "attempts: 1, breaker: {failures: 2}");
        answerPoisonWith(a, error(500, ""));

        assertThat(Stream.generate(() -> poison(admin).status()).limit(3)).containsExactly(502, 502, 503);

        assertThat(answeringProviders(3)).containsOnly("a");
        assertThat(poison(admin).status()).isEqualTo(503);
    }

    @Test
    void itKeepsOutEveryoneOnceOtherCallersFailAsOften() {
        configureModels(M_ALONE, "attempts: 1, breaker: {failures: 2}");
        a.always(error(500, ""));
        admin.chat("m");
        admin.chat("m");

        assertThat(Stream.generate(() -> client.chat("m").status()).limit(3)).containsExactly(502, 502, 503);
    }

    @Test
    void aDeploymentThatCannotBeReachedIsOutForEveryoneAtOnce() {
        configureModels(M_ALONE, "attempts: 1, breaker: {failures: 1}");
        a.close();
        admin.chat("m");

        assertThat(client.chat("m").status()).isEqualTo(503);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            403 | 'message':'CachedContent not found (or permission denied)','status':'PERMISSION_DENIED'   | 400
            403 | 'message':'You do not have permission to access the File abc or it may not exist.'        | 400
            403 | 'message':'Your input was flagged.'                                                       | 502
            402 | 'message':'Too much.','metadata':{'reason':'weight_exceeds_budget'}                       | 413
            402 | 'message':'This request requires more credits, or fewer max_tokens.'                      | 413
            402 | 'message':'Later.','metadata':{'reason':'in_flight_budget_exhausted'}                     | 429
            """)
    void anErrorAboutOneRequestPutsNoKeyInCooldown(int status, String error, int told) {
        configureModels(M_POOLED, "");
        answerPoisonWith(
                pool,
                Script.status(status, "{\"error\":{" + error.replace('\'', '"') + "}}")
                        .header("retry-after", "120"));

        assertThat(poison(client).status()).isEqualTo(told);

        assertThat(answeringProviders(2)).containsOnly("pool");
        assertThat(pool.requests()).map(FailoverTestBase::keyOf).containsExactly("1", "2", "1", "2");
    }

    @Test
    void a403PutsAKeyInCooldownOnceAnotherKeyHasTakenTheSameRequest() {
        configureModels(M_POOLED, "");
        pool.always(request -> keyOf(request).equals("1") ? error(403, "") : Sample.answer(request));

        answeringProviders(4);

        assertThat(pool.requests()).map(FailoverTestBase::keyOf).containsOnlyOnce("1");
    }

    @Test
    void aRefusedKeyEntersCooldownForEveryoneOnlyOnceASecondCallerIsRefused() {
        configureModels(M_ALONE, "");
        answerPoisonWith(a, error(401, ""));
        TestClient third = drover.issueKey("'name': 'third'").client();

        poison(admin);
        assertThat(answeringProvider()).isEqualTo("a");

        poison(client);
        assertThat(third.chat("m").error()).contains("set aside");
    }

    @Test
    void aRequestThatEveryDeploymentFailsDoesNotRollACanaryBack() {
        configureModels(
                "{name: m, deployments: [{provider: a}, {provider: b, canary: {percent: 100, min-calls: 1}}]}",
                "attempts: 1");
        answerPoisonWith(a, error(500, ""));
        answerPoisonWith(b, error(500, ""));

        poison(admin);

        assertThat(answeringProvider()).isEqualTo("b");
    }

    @Test
    void aCountOfAnswersThatIsNoFieldOfGeminiDoesNotMakeItsStreamLookCut() {
        configureModels(Sample.GEMINI, M_ALONE, "breaker: {failures: 1}");

        client.post(
                Sample.GEMINI.path("m", true),
                "{\"n\":5," + Sample.GEMINI.request("m", true).substring(1));

        assertThat(deploymentField("m@a", "/breaker")).isEqualTo("closed");
    }

    private static ClientResponse poison(TestClient caller) {
        return caller.post("/v1/chat/completions", POISON);
    }

    private static void answerPoisonWith(ScriptedProvider provider, Script script) {
        provider.always(request -> request.body().contains("poison") ? script : Sample.answer(request));
    }
}
