package io.drover.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.Gate;
import io.drover.testing.GatewayTest;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Tests a model's {@code defaults} and {@code fit}, and a deployment's {@code extra-body}. */
class RequestSettingsTest extends GatewayTest {

    private static final String TURN = "\"messages\":[{\"role\":\"user\",\"content\":\"Hi\"}]";

    @ParameterizedTest
    @EnumSource(Sample.class)
    void aDefaultEffortMakesClaudeThinkForACallerOfAnyDialect(Sample caller) {
        ScriptedProvider claude =
                serveAs("anthropic", "claude-sonnet-4-6", "defaults: {reasoning-effort: high, temperature: 0.2}", "");

        ClientResponse answer = client.call(caller, "m");

        JsonNode sent = claude.onlyRequest().json();
        assertThat(sent.at("/thinking/type").asString()).isEqualTo("adaptive");
        assertThat(sent.at("/output_config/effort").asString()).isEqualTo("high");
        assertThat(sent.has("temperature"))
                .as("a temperature, which Claude refuses while it thinks")
                .isFalse();
        assertThat(answer.header("x-drover-dropped")).isNull();
    }

    @Test
    void aModelThatTakesABudgetIsGivenOneBelowTheDefaultCap() {
        ScriptedProvider claude = serveAs(
                "anthropic", "claude-haiku-4-5", "defaults: {reasoning-effort: high, max-output-tokens: 8000}", "");

        client.post("/v1/messages", "{\"model\":\"m\"," + TURN + "}");

        assertThat(claude.onlyRequest().json().get("max_tokens").asInt()).isEqualTo(8000);
        assertThat(claude.onlyRequest().json().get("thinking"))
                .hasToString("{\"type\":\"enabled\",\"budget_tokens\":4000}");
    }

    @Test
    void theCallersOwnSettingsStand() {
        ScriptedProvider claude = serveAs(
                "anthropic",
                "claude-sonnet-4-6",
                "defaults: {reasoning-effort: high, max-output-tokens: 8000, temperature: 0.2}",
                "");
        String request =
                "{\"model\":\"%s\",\"max_tokens\":50,\"top_p\":0.5,\"thinking\":{\"type\":\"disabled\"}," + TURN + "}";

        client.post("/v1/messages", request.formatted("m"));

        assertThat(claude.onlyRequest().body()).isEqualTo(request.formatted("claude-sonnet-4-6"));
    }

    @Test
    void theProvidersNameForTheModelGetsTheDeploymentsMembersButNotTheModelsDefaults() {
        ScriptedProvider claude = serveAs(
                "anthropic", "claude-sonnet-4-6", "defaults: {reasoning-effort: high}", "extra-body: {top_k: 5}");

        client.post("/v1/messages", "{\"model\":\"p/claude-sonnet-4-6\"," + TURN + "}");

        assertThat(claude.onlyRequest().json().propertyNames()).containsExactly("model", "messages", "top_k");
    }

    @Test
    void geminisSettingsAreFoundInSnakeCaseToo() {
        ScriptedProvider gemini =
                serveAs("gemini", "gemini-2.5-flash", "defaults: {max-output-tokens: 8000, temperature: 0.2}", "");

        client.post("/v1beta/models/m:generateContent", """
                {"contents":[{"parts":[{"text":"Hi"}]}],"generation_config":{"max_output_tokens":50}}""");

        assertThat(gemini.onlyRequest().body())
                .endsWith("\"generation_config\":{\"max_output_tokens\":50,\"temperature\":0.2}}");
    }

    @ParameterizedTest
    @CsvSource({"false, '', true", "true, '', false", "false, 'fit: true', false", "true, 'fit: false', true"})
    void fitDropsWhatANamedModelRefuses(boolean everywhere, String modelSetting, boolean passes) {
        configure("""
                fit: %s
                providers: [{name: p, type: anthropic, base-url: <p>, api-keys: [k]}]
                models: [{name: m, accepts: {sampling: never}, deployments: [{provider: p}], %s}]
                """.formatted(everywhere, modelSetting));

        ClientResponse answer = client.post("/v1/messages", "{\"model\":\"m\",\"temperature\":0.3," + TURN + "}");

        assertThat(provider("p").onlyRequest().json().has("temperature")).isEqualTo(passes);
        assertThat(answer.header("x-drover-dropped")).isEqualTo(passes ? null : "temperature");
    }

    @Test
    void extraBodyIsMergedWithItsNamesAndTypes() {
        ScriptedProvider server = serveAs("openai-compatible", "up", "", """
                Extra_Body: {Top.K: 20, user: null, kwargs: {think: False, tags: [], code: '007', rate: 1.50, key: "${UNSET:x}"}}""");

        client.post(
                "/v1/chat/completions",
                "{\"model\":\"m\",\"user\":\"u\",\"kwargs\":{\"think\":true,\"own\":1}," + TURN + "}");

        assertThat(server.onlyRequest().body()).isEqualTo("""
                {"model":"up","kwargs":{"think":false,"own":1,"tags":[],"code":"007","rate":1.50,"key":"x"},%s,"Top.K":20}""".formatted(TURN));
    }

    @Test
    void anEmptyExtraBodyLeavesTheBytesAsTheyAre() {
        ScriptedProvider server = serveAs("openai-compatible", "m", "", "extra-body: {}");
        String request = "{ \"model\": \"m\", " + TURN + " }";

        client.post("/v1/chat/completions", request);

        assertThat(server.onlyRequest().body()).isEqualTo(request);
    }

    @Test
    void theReservationFollowsACapInExtraBody() {
        configure("""
                providers: [{name: p, type: openai-compatible, base-url: <p>}]
                models:
                  - {name: m, price: {input: 1, output: 1000}, deployments: [{provider: p, extra-body: {max_tokens: 10000}}]}
                keys: [{name: extra-body-budget, secret: extra-body-budget-secret, budget: {usd: 1, period: total}}]
                resilience: {queue-timeout: 100ms}
                """);
        Gate gate = new Gate();
        provider("p").next(Script.stream(Sample.CHAT.events().subList(0, 2)).waitFor(gate));
        TestClient limited = client.key("extra-body-budget-secret");
        String request = "{\"model\":\"m\",\"max_tokens\":1,\"stream\":true," + TURN + "}";

        try (OpenStream first = limited.open("/v1/chat/completions", request)) {
            assertThat(first.status()).isEqualTo(200);
            assertThat(limited.post("/v1/chat/completions", request).status()).isEqualTo(429);
        }
    }

    private ScriptedProvider serveAs(String type, String model, String modelSetting, String deploymentSetting) {
        configure("""
                providers: [{name: p, type: %s, base-url: <p>, api-keys: [k]}]
                models: [{name: m, deployments: [{provider: p, model: %s, %s}], %s}]
                """.formatted(type, model, deploymentSetting, modelSetting));
        return provider("p");
    }
}
