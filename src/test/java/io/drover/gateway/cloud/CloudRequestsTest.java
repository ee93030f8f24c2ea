package io.drover.gateway.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Tests the changes that Bedrock, Vertex and Foundry need in a request that is already in the model's dialect. */
class CloudRequestsTest extends GatewayTest {

    private static final String CLAUDE = "us.anthropic.claude-sonnet-4-6";
    private static final String TURN = "\"messages\":[{\"role\":\"user\",\"content\":\"Hi\"}]";
    private static final String BETAS =
            "oauth-2025-04-20, interleaved-thinking-2025-05-14,advanced-tool-use-2025-11-20,brand-new-2027-02-01";
    private static final String PASSING_BETAS = "interleaved-thinking-2025-05-14,tool-search-tool-2025-10-19";

    @Test
    void invokeModelGetsTheVersionAndTheKnownBetasInItsBodyAndKeepsTheOtherBytes() {
        ScriptedProvider bedrock = serveAt("bedrock, region: us-east-1", CLAUDE, "");

        ClientResponse answer =
                client.header("anthropic-beta", BETAS).post("/v1/messages?beta=true", """
                {"model":"m","stream":false,"inference_geo":"us","temperature":1.0,"new_field": [ 1e3, "\\u00e9" ],%s}""".formatted(TURN));

        assertThat(answer.body()).isEqualTo(Sample.MESSAGES.reply());
        assertThat(answer.header("x-drover-dropped"))
                .isEqualTo("inference_geo, anthropic-beta.oauth-2025-04-20, anthropic-beta.brand-new-2027-02-01");
        assertThat(bedrock.onlyRequest().target()).isEqualTo("/model/" + CLAUDE + "/invoke");
        assertThat(bedrock.onlyRequest().headers()).doesNotContainKey("anthropic-beta");
        assertThat(bedrock.onlyRequest().body()).isEqualTo("""
                {"temperature":1.0,"new_field":[ 1e3, "\\u00e9" ],%s,"anthropic_version":"bedrock-2023-05-31",\
                "anthropic_beta":["interleaved-thinking-2025-05-14","tool-search-tool-2025-10-19"]}""".formatted(TURN));
    }

    @Test
    void bedrocksMessagesRouteGetsTheKnownBetasInItsHeader() {
        ScriptedProvider bedrock = serveAt("bedrock, region: us-east-1", CLAUDE, "api: messages");

        client.header("anthropic-beta", BETAS).call(Sample.MESSAGES, "m");

        assertThat(bedrock.onlyRequest().target()).isEqualTo("/anthropic/v1/messages");
        assertThat(bedrock.onlyRequest().headers())
                .containsEntry("anthropic-beta", PASSING_BETAS)
                .containsEntry("anthropic-version", "2023-06-01");
        assertThat(bedrock.onlyRequest().json().path("model").asString()).isEqualTo(CLAUDE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"brand-new", "Brand-New-2027-02-01"})
    void theConfigurationCanLetAnotherBetaPass(String allowed) {
        ScriptedProvider bedrock =
                serveAt("bedrock, region: us-east-1, allowed-betas: [" + allowed + "]", CLAUDE, "api: messages");

        client.header("anthropic-beta", BETAS).call(Sample.MESSAGES, "m");

        assertThat(bedrock.onlyRequest().header("anthropic-beta")).isEqualTo(PASSING_BETAS + ",brand-new-2027-02-01");
    }

    @ParameterizedTest
    @CsvSource({CLAUDE + ", 2", "amazon.nova-2-lite-v1:0, 0"})
    void converseGetsTheKnownBetasOnlyForClaude(String model, int betas) {
        ScriptedProvider bedrock = serveAt("bedrock, region: us-east-1", model, "api: converse");

        client.header("anthropic-beta", BETAS).call(Sample.MESSAGES, "m");

        assertThat(bedrock.request(0).headers()).doesNotContainKey("anthropic-beta");
        assertThat(bedrock.request(0).json().at("/additionalModelRequestFields/anthropic_beta"))
                .hasSize(betas);
    }

    @ParameterizedTest
    @CsvSource({"claude, true", "nova, false"})
    void aBetaFollowsTheConfiguredFamilyAndIsReportedIfItIsNotSent(String family, boolean sent) {
        configure("""
                providers: [{name: p, type: bedrock, region: us-east-1, base-url: <p>, api-keys: [k]}]
                models: [{name: m, accepts: {converse-family: %s}, deployments: [{provider: p, model: hidden}]}]
                """.formatted(family));
        provider("p").always(Script.ok("""
                {"output":{"message":{"content":[{"text":"Hi"}]}},"stopReason":"end_turn"}"""));

        ClientResponse answer =
                client.header("anthropic-beta", "effort-2025-11-24").call(Sample.MESSAGES, "m");

        assertThat(provider("p").onlyRequest().body().contains("effort-2025-11-24"))
                .isEqualTo(sent);
        assertThat(String.valueOf(answer.header("x-drover-dropped")).contains("anthropic-beta.effort"))
                .isEqualTo(!sent);
    }

    @Test
    void theOlderNameOfTheOutputFormatBecomesTheOneThatNeedsNoBeta() {
        ScriptedProvider bedrock = serveAt("bedrock, region: us-east-1", CLAUDE, "");

        client.header("anthropic-beta", "structured-outputs-2025-11-13").post("/v1/messages", """
                {"model":"m",%s,"output_format":{"type":"json_schema","schema":{"type":"object"}}}""".formatted(TURN));

        assertThat(bedrock.onlyRequest().json().has("output_format")).isFalse();
        assertThat(bedrock.onlyRequest().json().at("/output_config/format/schema"))
                .hasToString("{\"type\":\"object\"}");
    }

    @Test
    void aMessagesCallerGetsChatOnAnAzureVersionWithNoResponsesRoute() {
        ScriptedProvider azure = serveAt("azure-openai, api-version: '2024-10-21'", "gpt-5.2", "")
                .always(Script.ok(Sample.CHAT.reply()));

        assertThat(client.call(Sample.MESSAGES, "m").status()).isEqualTo(200);
        assertThat(azure.onlyRequest().target())
                .isEqualTo("/openai/deployments/gpt-5.2/chat/completions?api-version=2024-10-21");
    }

    @Test
    void geminiOnVertexKeepsCallIdsInSnakeCase() {
        ScriptedProvider vertex = serveAt("vertex", "gemini-2.5-flash", "").always(Script.ok(Sample.GEMINI.reply()));

        client.post("/v1beta/models/m:generateContent", """
                {"contents":[{"role":"model","parts":[{"function_call":{"id":"1","name":"f"}}]},
                 {"role":"user","parts":[{"function_response":{"id":"1","name":"f","response":{}}}]}]}""");

        assertThat(vertex.onlyRequest().json().findValuesAsString("id")).containsExactly("1", "1");
    }

    @Test
    void whatOnlyAnthropicHasIsDroppedAndReported() {
        ScriptedProvider bedrock = serveAt("bedrock, region: us-east-1", CLAUDE, "");

        ClientResponse answer = client.post("/v1/messages", """
                {"model":"m","cache_control":{"type":"ephemeral"},%s,
                 "system":[{"type":"text","text":"Be brief.","cache_control":{"type":"ephemeral","scope":"global"}}],
                 "tools":[{"type":"web_search_20250305","name":"web_search"},
                          {"name":"web_fetch","eager_input_streaming":true,"input_schema":{"properties":{"scope":{}}}}]}""".formatted(TURN));

        JsonNode sent = bedrock.onlyRequest().json();
        assertThat(answer.header("x-drover-dropped"))
                .isEqualTo("tools.web_search_20250305, cache_control.scope, tools.eager_input_streaming");
        assertThat(sent.get("tools")).hasToString("""
                [{"name":"web_fetch","input_schema":{"properties":{"scope":{}}}}]""");
        assertThat(sent.at("/system/0/cache_control")).hasToString("{\"type\":\"ephemeral\"}");
        assertThat(sent.has("cache_control")).isFalse();
        assertThat(sent.at("/messages/0/content")).hasToString("""
                [{"type":"text","text":"Hi","cache_control":{"type":"ephemeral"}}]""");
    }

    @Test
    void anImageByUrlGoesToTheDeploymentThatCanFetchIt() {
        configure("""
                providers:
                  - {name: aws, type: bedrock, region: us-east-1, base-url: <aws>, api-keys: [k]}
                  - {name: direct, type: anthropic, base-url: <direct>, api-keys: [k]}
                models:
                  - name: m
                    deployments: [{provider: aws, model: %s}, {provider: direct, model: claude-sonnet-4-6, weight: 0}]
                """.formatted(CLAUDE));

        ClientResponse answer = client.post("/v1/messages", """
                {"model":"m","max_tokens":9,"messages":[{"role":"user","content":[{"type":"tool_result","tool_use_id":"t",
                 "content":[{"type":"image","source":{"type":"url","url":"https://example.com/a.png"}}]}]}]}""");

        assertThat(answer.header("x-drover-provider")).isEqualTo("direct");
        assertThat(provider("aws").requests()).isEmpty();
    }

    @Test
    void aModelThatEnforcesNoSchemaIsGivenItInThePrompt() {
        configure("""
                providers: [{name: p, type: bedrock, region: us-east-1, base-url: <p>, api-keys: [k]}]
                models: [{name: m, accepts: {output-schema: false}, deployments: [{provider: p, model: %s}]}]
                """.formatted(CLAUDE));
        provider("p").always(Script.ok(Sample.MESSAGES.reply()));

        ClientResponse answer = client.post("/v1/messages", """
                {"model":"m","system":"Be brief.",%s,"tools":[{"name":"f","strict":true}],
                 "output_config":{"format":{"type":"json_schema","schema":{"required":["city"]}}}}""".formatted(TURN));

        JsonNode sent = provider("p").onlyRequest().json();
        assertThat(answer.header("x-drover-dropped")).isEqualTo("tools.strict, format.strict");
        assertThat(sent.has("output_config")).isFalse();
        assertThat(sent.at("/system/0/text").asString()).isEqualTo("Be brief.");
        assertThat(sent.at("/system/1/text").asString()).contains("{\"required\":[\"city\"]}");
    }

    @Test
    void bedrockCountsTokensForTheModelBehindAProfile() {
        ScriptedProvider bedrock = serveAt("bedrock, region: us-east-1", CLAUDE, "api: messages")
                .always(Script.ok("{\"inputTokens\":18}"));

        ClientResponse answer = client.post("/v1/messages/count_tokens", """
                {"model":"m","thinking":{"type":"enabled","budget_tokens":2000},%s}""".formatted(TURN));

        assertThat(answer.body()).isEqualTo("{\"input_tokens\":18}");
        assertThat(bedrock.onlyRequest().target()).isEqualTo("/model/anthropic.claude-sonnet-4-6/count-tokens");
        assertThat(Base64.getDecoder()
                        .decode(bedrock.onlyRequest()
                                .json()
                                .at("/input/invokeModel/body")
                                .asString()))
                .asString(UTF_8)
                .contains(TURN, "\"max_tokens\":3024", "bedrock-2023-05-31");
    }

    @Test
    void aModelThatBedrockCannotCountForGetsAnEstimate() {
        serveAt("bedrock, region: us-east-1", CLAUDE, "")
                .always(Script.status(400, "{\"message\":\"The provided model doesn't support counting tokens.\"}"));

        ClientResponse answer = client.post("/v1/messages/count_tokens", "{\"model\":\"m\"," + TURN + "}");

        assertThat(answer.status()).isEqualTo(200);
        assertThat(answer.header("x-drover-estimated")).isEqualTo("true");
    }

    @Test
    void claudeOnVertexKeepsItsStreamFlagAndItsBetaHeader() {
        ScriptedProvider vertex = serveAt("vertex", "claude-haiku-4-5@20251001", "");

        client.header("anthropic-beta", BETAS + ",web-search-2025-03-05")
                .post("/v1/messages?beta=true", "{\"model\":\"m\",\"stream\":false," + TURN + "}");

        assertThat(vertex.onlyRequest().target())
                .endsWith("/publishers/anthropic/models/claude-haiku-4-5@20251001:rawPredict");
        assertThat(vertex.onlyRequest().header("anthropic-beta")).isEqualTo(PASSING_BETAS + ",web-search-2025-03-05");
        assertThat(vertex.onlyRequest().body())
                .isEqualTo("{\"stream\":false," + TURN + ",\"anthropic_version\":\"vertex-2023-10-16\"}");
    }

    @Test
    void geminiOnVertexGetsRolesAndNoCallIdsAndItsTierInHeaders() {
        ScriptedProvider vertex = serveAt("vertex", "gemini-2.5-flash", "").always(Script.ok(Sample.GEMINI.reply()));

        client.post("/v1beta/models/m:generateContent", """
                {"serviceTier":"flex","contents":[{"parts":[{"text":"Hi"}]},
                 {"role":"model","parts":[{"functionCall":{"id":"1","name":"f","args":{"id":7}}}]},
                 {"role":"user","parts":[{"functionResponse":{"id":"1","name":"f","response":{}}}]}]}""");

        assertThat(vertex.onlyRequest().header("x-vertex-ai-llm-shared-request-type"))
                .isEqualTo("flex");
        assertThat(vertex.onlyRequest().body()).isEqualTo("""
                {"contents":[{"parts":[{"text":"Hi"}],"role":"user"},\
                {"role":"model","parts":[{"functionCall":{"name":"f","args":{"id":7}}}]},\
                {"role":"user","parts":[{"functionResponse":{"name":"f","response":{}}}]}]}""");
    }

    @Test
    void geminiOnVertexCountsARequestWithNoWrapper() {
        ScriptedProvider vertex = serveAt("vertex", "gemini-2.5-flash", "").always(Script.ok("{\"totalTokens\":7}"));

        ClientResponse answer =
                client.post("/v1/messages/count_tokens", "{\"model\":\"m\",\"system\":\"Be brief.\"," + TURN + "}");

        assertThat(answer.body()).isEqualTo("{\"input_tokens\":7}");
        assertThat(vertex.onlyRequest().json().propertyNames()).containsExactly("contents", "systemInstruction");
    }

    @Test
    void foundryIsNotAskedForFastMode() {
        ScriptedProvider foundry = serveAt("azure-anthropic", "our-claude", "");

        ClientResponse answer = client.post("/v1/messages", "{\"model\":\"m\",\"speed\":\"fast\"," + TURN + "}");

        assertThat(answer.header("x-drover-dropped")).isEqualTo("speed");
        assertThat(foundry.onlyRequest().body()).isEqualTo("{\"model\":\"our-claude\"," + TURN + "}");
    }

    private ScriptedProvider serveAt(String type, String model, String deploymentSetting) {
        configure("""
                providers: [{name: p, base-url: <p>, api-keys: [k], type: %s}]
                models: [{name: m, deployments: [{provider: p, model: "%s", %s}]}]
                """.formatted(type, model, deploymentSetting));
        return provider("p").always(Script.ok(Sample.MESSAGES.reply()));
    }
}
