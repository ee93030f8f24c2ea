package io.drover.gateway.auto;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.TestClient;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Tests how {@code model: auto} chooses a model. */
class AutoTest extends GatewayTest {

    private static final String CODE = "Write a Python function that reverses a linked list";
    private static final String TRANSLATE = "Translate this sentence into French: the weather is fine";
    private static final String TOOLS = "\"tools\":[{\"type\":\"function\",\"function\":{\"name\":\"read\"}}],";
    private static final String SETTINGS = """
        providers:
          - {name: a, type: openai-compatible, base-url: <a>}
          - {name: b, type: openai-compatible, base-url: <b>}
        models:
          - {name: strong, deployments: [{provider: a}], price: {input: 10, output: 100}, context-window: 1000, modalities: [text]}
          - {name: middle, deployments: [{provider: b}], price: {input: 1, output: 10}, modalities: [text, image]}
          - {name: weak, deployments: [{provider: b}], price: {input: 0.1, output: 1}, tools: false, modalities: [text]}
        routing:
          tasks: {code: [strong, middle, weak], translation: [weak], multimodal: [strong, middle]}
        resilience: {breaker: {failures: 2}}
        keys:
          - {name: tester, secret: test-client-secret}
          - {name: narrow, secret: narrow-secret, models: [auto, middle]}
          - {name: regional, secret: regional-secret, providers: [b]}
          - {name: plain, secret: plain-secret, models: [middle]}
        """;

    @BeforeEach
    void configure() {
        configure(SETTINGS);
    }

    @ParameterizedTest
    @EnumSource
    void theWordsChooseTheModelInEveryDialect(Sample dialect) {
        ClientResponse whole = client.post(
                dialect.path("auto", false), dialect.request("auto", false).replace("Say hello", CODE));
        OpenStream stream = client.open(
                dialect.path("AUTO", true), dialect.request("AUTO", true).replace("Say hello", TRANSLATE));

        assertThat(whole.header("x-drover-task")).isEqualTo("code");
        assertThat(whole.body()).contains("Hello wörld");
        assertThat(provider("a").onlyRequest().json().path("model").asString()).isEqualTo("strong");
        assertThat(stream.readAll()).contains("wörld");
        assertThat(stream.header("x-drover-task")).isEqualTo("translation");
        assertThat(stream.header("x-drover-model")).isEqualTo("weak");
    }

    @ParameterizedTest
    @CsvSource({
        "x-drover-task, Translation, weak",
        "x-drover-priority, 1, strong",
        "x-drover-priority, 4, weak",
        "x-drover-max-cost-usd, 5e-2, middle",
        "authorization, Bearer narrow-secret, middle",
        "authorization, Bearer regional-secret, middle"
    })
    void headersAndKeysBoundTheChoice(String header, String value, String model) {
        assertThat(modelFor(client.header(header, value), asking(CODE))).isEqualTo(model);
    }

    @Test
    void whatTheRequestNeedsBoundsTheChoice() {
        String image = asking("")
                .replace("\"\"", "[{\"type\":\"image_url\",\"image_url\":{\"url\":\"data:image/png;base64,AAAA\"}}]");

        assertThat(modelFor(client, image)).isEqualTo("middle");
        assertThat(modelFor(client.header("x-drover-task", "code"), asking("word ".repeat(2000))))
                .isEqualTo("middle");
        assertThat(modelFor(client, withTools(asking(TRANSLATE))))
                .as("from another task's list")
                .isEqualTo("middle");
    }

    @Test
    void aModelThatWasMeasuredPastTheDeadlineIsPassedOver() {
        provider("a").next(Script.status(200).pause(Duration.ofMillis(5)).send(Sample.CHAT.reply()));
        TestClient hurried = client.header("x-drover-deadline-ms", "1");

        assertThat(modelFor(hurried, asking(CODE))).isEqualTo("strong");
        assertThat(modelFor(hurried, asking(CODE))).isEqualTo("middle");
    }

    @Test
    void theRestOfTheListAreFallbacksAndABrokenModelIsNoLongerChosen() {
        provider("a").always(Script.status(500, "{}"));

        assertThat(modelFor(client, asking(CODE))).isEqualTo("middle");
        assertThat(modelFor(client, asking(CODE))).isEqualTo("middle");
        assertThat(client.post("/v1/route", asking(CODE)).body())
                .contains("\"model\":\"middle\"", "strong is out of service");
    }

    @Test
    void aSessionStaysOnItsModelAndBelongsToItsKey() {
        String session = UUID.randomUUID().toString();

        assertThat(modelFor(client.header("x-drover-session", session), asking(CODE)))
                .isEqualTo("strong");
        assertThat(modelFor(client.header("x-drover-session", session), asking(TRANSLATE)))
                .isEqualTo("strong");
        assertThat(modelFor(admin.header("x-drover-session", session), asking(TRANSLATE)))
                .isEqualTo("weak");
    }

    @Test
    void aToolLoopStaysOnTheModelThatAnsweredUntilTheUserSpeaksAgain() {
        provider("a").next(Script.status(500, "{}"));
        String first = withTools(asking(CODE));
        String loop = first.substring(0, first.length() - 2) + """
        ,{"role":"assistant","tool_calls":[{"id":"c","type":"function","function":{"name":"read","arguments":"{}"}}]},
        {"role":"tool","tool_call_id":"c","content":"x"}""";

        assertThat(modelFor(client, first)).isEqualTo("middle");
        assertThat(modelFor(client, loop + "]}")).isEqualTo("middle");
        assertThat(modelFor(client, loop + ",{\"role\":\"user\",\"content\":\"" + CODE + "\"}]}"))
                .isEqualTo("strong");
    }

    @ParameterizedTest
    @CsvSource({
        "x-drover-task, poetry",
        "x-drover-priority, 6",
        "x-drover-deadline-ms, 0",
        "x-drover-deadline-ms, soon",
        "x-drover-max-cost-usd, -1",
        "x-drover-max-cost-usd, NaN",
        "x-drover-max-cost-usd, 0.0000001"
    })
    void aHeaderThatCannotBeMetIsNamed(String header, String value) {
        for (String path : List.of("/v1/chat/completions", "/v1/route")) {
            ClientResponse answer = client.header(header, value).post(path, asking(CODE));

            assertThat(answer.status()).isEqualTo(400);
            assertThat(answer.error()).contains(header);
        }
    }

    @Test
    void autoIsRefusedToAKeyWithoutItAndForEmbeddings() {
        assertThat(client.key("plain-secret").chat("auto").status()).isEqualTo(403);
        assertThat(client.post("/v1/embeddings", "{\"model\":\"auto\",\"input\":\"a\"}")
                        .error())
                .contains("no embeddings");
    }

    @Test
    void routeExplainsAndCallsNoProvider() {
        JsonNode route = client.post("/v1/route", asking(CODE).replace("\"model\":\"auto\",", ""))
                .json();

        assertThat(route.path("task").asString()).isEqualTo("code");
        assertThat(route.path("model").asString()).isEqualTo("strong");
        assertThat(route.path("fallbacks")).hasToString("[\"middle\",\"weak\"]");
        assertThat(route.path("estimated_cost_usd").asDouble()).isBetween(0.1, 0.101);
        assertThat(route.path("reasons").toString()).contains("strong is the first model that fits");
        assertThat(client.post("/v1/route", asking(CODE).replace("auto", "weak"))
                        .body())
                .contains("The request names weak");
        assertThat(drover.anonymous().post("/v1/route", asking(CODE)).status()).isEqualTo(401);
        assertThat(provider("a").requests()).isEmpty();
    }

    @Test
    void emptyHugeAndForeignPromptsGetADecision() {
        for (String body : List.of("{}", asking(""), asking("x".repeat(1_000_000)), asking("Πόσο κάνει; \\ud83d"))) {
            assertThat(client.post("/v1/route", body).json().path("model").asString(""))
                    .isNotEmpty();
        }
    }

    @Test
    void withNoListsHardTasksGoToTheDearestAndEasyOnesToTheCheapest() {
        configure(SETTINGS.replaceFirst("routing:\n.*\n", ""));

        assertThat(modelFor(client, asking(CODE))).isEqualTo("strong");
        assertThat(modelFor(client, asking(TRANSLATE))).isEqualTo("weak");
    }

    @Test
    void weightsThatCannotBeReadRefuseTheReload() {
        ClientResponse answer =
                drover.reload(withUrls(SETTINGS).replace("routing:", "routing:\n  classifier: " + drover.file()));

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.error()).contains("routing.classifier");
    }

    private static String asking(String words) {
        return Sample.CHAT.request("auto", false).replace("Say hello", words);
    }

    private static String withTools(String request) {
        return "{" + TOOLS + request.substring(1);
    }

    private static String modelFor(TestClient caller, String body) {
        ClientResponse answer = caller.post("/v1/chat/completions", body);
        assertThat(answer.status()).as(answer.body()).isEqualTo(200);
        return requireNonNull(answer.header("x-drover-model"));
    }
}
