package io.drover.gateway.translation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.dialect.Endpoint;
import io.drover.dialect.scan.OutputLimit;
import io.drover.dialect.scan.RequestScanner;
import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Tests the Responses bodies and flat tools that Cursor sends to the Chat route. */
class CursorFormsTest extends GatewayTest {

    private static final String CHAT = "/v1/chat/completions";

    private static final String TOOLS = """
            "tools":[{"type":"function","function":{"name":"Read","parameters":{"type":"object"}}},
              {"type":"custom","name":"Patch","format":{"type":"grammar","syntax":"lark","definition":"start: hunk"}}]""";

    private static final String RESPONSES_TURNS = """
            "input":[{"role":"user","content":"Fix it."},{"role":"assistant","content":"On it."},
              {"type":"function_call","call_id":"c1","name":"Patch","arguments":"*** Begin"},
              {"type":"function_call_output","call_id":"c1","output":"Patched."}]""";

    private static final String CHAT_TURNS = """
            "messages":[{"role":"user","content":"Fix it."},{"role":"assistant","content":"On it.","tool_calls":
              [{"id":"c1","type":"function","function":{"name":"Patch","arguments":"*** Begin"}}]},
              {"role":"tool","tool_call_id":"c1","content":"Patched."}]""";

    @ParameterizedTest
    @ValueSource(strings = {"openai", "openai-compatible", "anthropic", "gemini"})
    void bothFormsOfAToolLoopReachAnyModelAlike(String type) {
        ScriptedProvider provider = serve(type);

        for (String turns : List.of(RESPONSES_TURNS, CHAT_TURNS)) {
            assertThat(post(TOOLS, turns).json().path("object").asString()).isEqualTo("chat.completion");
        }

        String sent = provider.requests().get(0).body();
        assertThat(sent.replace("\\", ""))
                .contains("Fix it.", "{\"input\":\"*** Begin\"}", "Patched.", "start: hunk", "\"Read\"");
        assertThat(provider.requests().get(1).body()).isEqualTo(sent);
    }

    @ParameterizedTest
    @ValueSource(strings = {RESPONSES_TURNS, CHAT_TURNS})
    void aCustomToolsCallComesBackAsPlainTextInBothPlaces(String turns) {
        serve("openai-compatible").next(Script.ok("""
                {"choices":[{"finish_reason":"tool_calls","message":{"role":"assistant","tool_calls":
                  [{"id":"c2","type":"function","function":{"name":"Patch","arguments":"{\\"input\\":\\"*** End\\"}"}}]}}]}"""));

        JsonNode call = post(TOOLS, turns).json().at("/choices/0/message/tool_calls/0");

        assertThat(call.at("/custom/input").asString()).isEqualTo("*** End");
        assertThat(call.at("/function/arguments").asString()).isEqualTo("*** End");
    }

    @Test
    void reasoningGoesBackAtTheStartOfItsTurn() {
        ScriptedProvider provider = serve("anthropic");
        provider.next(Script.ok("""
                {"type":"message","role":"assistant","stop_reason":"tool_use","usage":{"input_tokens":1,"output_tokens":1},
                 "content":[{"type":"thinking","thinking":"Hm.","signature":"signed"},{"type":"text","text":"On it."},
                   {"type":"tool_use","id":"c1","name":"Patch","input":{"input":"*** Begin"}}]}"""));
        String effort = "\"reasoning\":{\"effort\":\"high\"}";

        JsonNode reply = post(TOOLS, effort, "\"input\":\"Fix it.\"").json();
        post(
                TOOLS,
                effort,
                RESPONSES_TURNS.replace(
                        "c1", reply.at("/choices/0/message/tool_calls/0/id").asString()));

        assertThat(provider.requests()
                        .get(1)
                        .json()
                        .at("/messages/1/content/0/signature")
                        .asString())
                .isEqualTo("signed");
    }

    @Test
    void aStreamIsInChatFormEvenBesideAnEmptyListOfMessages() {
        serve("openai");

        ClientResponse answer = post("\"stream\":true,\"messages\":[ ],\"input\":\"Hello\"");

        assertThat(answer.body())
                .contains("chat.completion.chunk")
                .doesNotContain("usage")
                .endsWith("[DONE]\n\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"max_output_tokens", "max_tokens", "max_completion_tokens"})
    void theCallersCapIsSentInPlaceOfTheDefault(String cap) {
        configure("""
                providers: [{name: p, type: anthropic, base-url: <p>, api-keys: [provider-secret]}]
                models: [{name: m, deployments: [{provider: p}], defaults: {max-output-tokens: 500}}]
                """);

        post("\"input\":\"Hello\",\"" + cap + "\":77");

        assertThat(provider("p").onlyRequest().json().path("max_tokens").asInt())
                .isEqualTo(77);
    }

    @Test
    void theCapOfResponsesCountsOnlyInAResponsesBody() {
        assertThat(limitOf("\"input\":\"Hello\"").cap()).isEqualTo(77);
        assertThat(limitOf("\"input\":\"Hello\"," + CHAT_TURNS).cap()).isZero();
    }

    @Test
    void aStoredResponseCannotBeNamed() {
        ScriptedProvider provider = serve("openai");

        assertThat(post("\"input\":\"Hello\",\"previous_response_id\":\"resp_1\"")
                        .status())
                .isEqualTo(400);
        assertThat(provider.requests()).isEmpty();
    }

    private static OutputLimit limitOf(String turns) {
        byte[] body = ("{\"model\":\"m\",\"max_output_tokens\":77," + turns + "}").getBytes(UTF_8);
        return RequestScanner.scan(Endpoint.CHAT, body).output();
    }

    private ClientResponse post(String... members) {
        return client.post(CHAT, "{\"model\":\"m\"," + String.join(",", members) + "}");
    }
}
