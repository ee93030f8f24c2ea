package io.drover.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.dialect.json.JsonTrees;
import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Tests the routes, habits and errors of the servers that are compatible with Chat. */
class NamedProvidersTest extends GatewayTest {
    private static final String TOOL_LOOP = """
            {"model":"m","max_tokens":2000,"system":"Be brief.","thinking":{"type":"enabled","budget_tokens":1024},
             "tools":[{"name":"f","input_schema":{"type":"object"}}],"messages":[{"role":"user","content":"Go"},
              {"role":"assistant","content":[{"type":"tool_use","id":"toolu_0123456789","name":"f","input":{}}]},
              {"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_0123456789","content":"7"},
                {"type":"text","text":"Go on"}]}]}""";

    private static final String MISTRAL_FORMS = """
            {"model":"m","random_seed":3,"tool_choice":"any","tools":[{"function":{"name":"f"}}],"messages":[
              {"role":"user","content":[{"type":"document_url","document_url":"data:application/pdf;base64,JVBERi0x"},
                {"type":"image_url","image_url":"data:image/jpeg;base64,iVBORw0KGgoA"},
                {"type":"input_audio","input_audio":"UklGRgAA"}]},
              {"role":"assistant","prefix":false,"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hmm"}]}],
               "tool_calls":[{"id":"a1B2c3D4e","function":{"name":"f","arguments":{"n":1}}}]},
              {"role":"tool","tool_call_id":"a1B2c3D4e","name":"f","content":"7"}]}""";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            groq              | /openai/v1          | RESPONSES | /openai/v1/responses
            groq              | /openai/v1          | MESSAGES  | /openai/v1/chat/completions
            openrouter        | /api/v1             | MESSAGES  | /api/v1/messages
            openrouter        | /api/v1             | GEMINI    | /api/v1/chat/completions
            moonshot          | /v1                 | MESSAGES  | /anthropic/v1/messages
            moonshot          | /proxy              | MESSAGES  | /proxy/chat/completions
            zai               | /api/coding/paas/v4 | MESSAGES  | /api/anthropic/v1/messages
            qwen              | /compatible-mode/v1 | MESSAGES  | /apps/anthropic/v1/messages
            llamacpp          | /v1                 | RESPONSES | /v1/chat/completions
            openai-compatible | /v1                 | MESSAGES  | /v1/chat/completions
            """)
    void aCallerIsServedInItsOwnDialectWhereTheServerHasIt(String type, String basePath, Sample sample, String target) {
        configure("providers: [{name: p, type: %s, base-url: '<p>%s', api-keys: [k1]}]".formatted(type, basePath));

        assertThat(client.call(sample, "p/up").status()).isEqualTo(200);

        assertThat(provider("p").onlyRequest().target()).isEqualTo(target);
        assertThat(provider("p").onlyRequest().header("authorization")).isEqualTo("Bearer k1");
    }

    @ParameterizedTest
    @CsvSource({"mistral, any", "openai-compatible, org/Devstral-Small"})
    void mistralsModelsGetShortIdsAndNoUserMessageAfterATool(String type, String model) {
        JsonNode messages = sent(type, model, Sample.MESSAGES, TOOL_LOOP).path("messages");

        assertThat(messages.findValuesAsString("role"))
                .containsExactly("system", "user", "assistant", "tool", "assistant", "user");
        assertThat(messages.at("/2/tool_calls/0/id").asString())
                .matches("[A-Za-z0-9]{9}")
                .isEqualTo(messages.at("/3/tool_call_id").asString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            moonshot          | up                 | /thinking                                 | {"type":"enabled"}
            moonshot          | up                 | /reasoning_effort                         | ''
            moonshot          | up                 | /messages/2/reasoning_content             | " "
            deepseek          | up                 | /messages/2/reasoning_content             | ""
            qwen              | up                 | /enable_thinking                          | true
            openrouter        | up                 | /reasoning_effort                         | "low"
            openai            | up                 | /max_completion_tokens                    | 2000
            openai-compatible | up                 | /max_tokens                               | 2000
            openai-compatible | up                 | /messages/0/content                       | "Be brief."
            openai-compatible | anthropic/claude-x | /messages/0/content/0/cache_control/type  | "ephemeral"
            openai-compatible | anthropic/claude-x | /messages/4/content/0/cache_control/type  | "ephemeral"
            """)
    void aTranslatedRequestFollowsTheServersHabits(String type, String model, String pointer, String expected) {
        assertThat(sent(type, model, Sample.MESSAGES, TOOL_LOOP).at(pointer)).hasToString(expected);
    }

    @Test
    void aFittedRequestLosesWhatTheServerRefusesAndSaysSo() {
        serveByChat("groq", "up");

        ClientResponse reply = client.post("/v1/chat/completions", """
                {"model":"m","store":true,"logprobs":true,"max_completion_tokens":9,"messages":[
                  {"role":"developer","content":"a"},{"role":"assistant","content":"b","reasoning_content":"c"}]}""");

        assertThat(reply.header("x-drover-dropped")).contains("store", "logprobs");
        assertThat(provider("p").onlyRequest().json()).isEqualTo(JsonTrees.parseOrMissing("""
                {"model":"up","max_tokens":9,"messages":[{"role":"system","content":"a"},{"role":"assistant","content":"b"}]}"""));
    }

    @Test
    void mistralGetsItsOwnFormsOfAStandardRequest() {
        JsonNode sent = sent("mistral", "up", Sample.CHAT, """
                {"model":"m","seed":3,"messages":[{"role":"user","content":[
                  {"type":"file","file":{"file_data":"data:application/pdf;base64,JVBERi0x"}}]},
                  {"role":"assistant","content":"It says"}]}""");

        assertThat(sent.path("random_seed").asInt()).isEqualTo(3);
        assertThat(sent.at("/messages/0/content/0/document_url").asString()).endsWith("JVBERi0x");
        assertThat(sent.at("/messages/1/prefix").asBoolean()).isTrue();
    }

    @Test
    void mistralsFormsAreTranslatedToAnotherDialect() {
        ScriptedProvider gemini = serve("gemini");

        assertThat(client.post("/v1/chat/completions", MISTRAL_FORMS).status()).isEqualTo(200);

        JsonNode sent = gemini.onlyRequest().json();
        assertThat(sent.findValuesAsString("mimeType")).containsExactly("application/pdf", "image/png", "audio/wav");
        assertThat(sent.at("/toolConfig/functionCallingConfig/mode").asString()).isEqualTo("ANY");
        assertThat(sent.at("/generationConfig/seed").asInt()).isEqualTo(3);
        assertThat(sent.findValue("args")).hasToString("{\"n\":1}");
        assertThat(sent.toString()).doesNotContain("Hmm");
    }

    @Test
    void mistralsFormsAreFittedToAnotherChatServer() {
        JsonNode sent = sent("openai", "up", Sample.CHAT, MISTRAL_FORMS);

        assertThat(sent.findValuesAsString("type"))
                .containsExactly("function", "file", "image_url", "input_audio", "function");
        assertThat(sent.path("tool_choice").asString()).isEqualTo("required");
        assertThat(sent.toString()).doesNotContain("prefix", "random_seed");
    }

    @Test
    void aHistoryThatBeginsWithACallGetsAUserTurnFirstAtGemini() {
        ScriptedProvider gemini = serve("gemini");

        client.post("/v1/chat/completions", """
                {"model":"m","messages":[{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"f"}}]},
                  {"role":"tool","tool_call_id":"a","content":"7"}]}""");

        assertThat(gemini.onlyRequest().json().findValuesAsString("role")).containsExactly("user", "model", "user");
    }

    @Test
    void aServerThatMissesReasoningIsSentTheFieldOnARetry() {
        ScriptedProvider server = serve("openai-compatible")
                .next(Script.status(400, "{\"error\":{\"message\":\"reasoning_content is missing at index 2\"}}"));

        assertThat(client.post("/v1/messages", TOOL_LOOP).status()).isEqualTo(200);

        assertThat(server.requests())
                .map(request -> request.body().contains("reasoning_content"))
                .containsExactly(false, true);
    }

    @ParameterizedTest
    @EnumSource(Sample.class)
    void aContentFiltersRefusalReachesEveryDialectAndIsNotRetried(Sample sample) {
        ScriptedProvider azure = serve("azure-openai").next(Script.status(400, """
                {"error":{"code":"content_filter","param":"prompt","type":null,"message":"The prompt was blocked.",
                  "innererror":{"code":"ResponsibleAIPolicyViolation"}}}"""));

        ClientResponse reply = client.call(sample, "m");

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.body()).contains("content_filter", "The prompt was blocked.");
        assertThat(azure.requests()).hasSize(1);
    }

    private JsonNode sent(String type, String model, Sample dialect, String body) {
        serveByChat(type, model);
        assertThat(client.post(dialect.path("m", false), body).status()).isEqualTo(200);
        return provider("p").onlyRequest().json();
    }

    private void serveByChat(String type, String model) {
        configure("""
                providers: [{name: p, type: %s, base-url: <p>, api-keys: [k1]}]
                models: [{name: m, fit: true, deployments: [{provider: p, model: %s, api: chat}]}]
                """.formatted(type, model));
    }
}
