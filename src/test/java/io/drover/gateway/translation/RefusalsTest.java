package io.drover.gateway.translation;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests what a caller gets when a translated call is refused, cannot be expressed or is cut off. */
class RefusalsTest extends GatewayTest {
    private static final String WITH_AUDIO = """
            {"model":"m","messages":[{"role":"user","content":[{"type":"input_audio","input_audio":{"format":"wav","data":"AAAA"}}]}]}""";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            openai    | {"error":{"message":"Too much.","code":"context_length_exceeded"}}
            deepseek  | {"error":{"message":"The maximum context length is 9 tokens."}}
            gemini    | {"error":{"code":400,"message":"The input token count (10) exceeds the maximum number of tokens allowed (9)."}}
            anthropic | {"type":"error","error":{"type":"invalid_request_error","message":"prompt is too long: 10 tokens > 9 maximum"}}
            """)
    void anOverflowAnywhereHasTheWordsThatStartAClientsCompaction(String type, String complaint) {
        serve(type).always(Script.status(400, complaint));

        ClientResponse claudeCode = client.call(Sample.MESSAGES, "m");
        ClientResponse codex = client.call(Sample.RESPONSES, "m");

        assertThat(List.of(claudeCode.status(), codex.status())).containsOnly(400);
        assertThat(claudeCode.error()).contains("prompt is too long");
        assertThat(codex.json().at("/error/code").asString()).isEqualTo("context_length_exceeded");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    /v1/messages  | "max_tokens":99,"thinking":{"type":"adaptive"},"messages":[{"role":"user","content":"Go"}]
    /v1/responses | "reasoning":{"effort":"low","summary":"auto"},"input":"Go"
    """)
    void aSummaryThatOpenAiRefusesIsNotAskedForAgain(String path, String members) {
        serve("openai").next(Script.status(400, """
                {"error":{"message":"Your organization must be verified to generate reasoning summaries."}}"""));

        ClientResponse answer = client.post(path, "{\"model\":\"m\"," + members + "}");

        assertThat(answer.status()).isEqualTo(200);
        assertThat(provider("p").requests())
                .map(request -> request.json().path("reasoning").has("summary"))
                .containsExactly(true, false);
    }

    @Test
    void aTargetThatCannotExpressACallIsSkippedWithoutAnAttempt() {
        claudeThenGemini();

        ClientResponse answer = client.post("/v1/chat/completions", WITH_AUDIO);

        assertThat(answer.header("x-drover-model")).isEqualTo("f");
        assertThat(answer.header("x-drover-attempts")).isEqualTo("1");
        assertThat(provider("claude").requests()).isEmpty();
        assertThat(provider("gemini").onlyRequest().json().findValue("inlineData"))
                .hasToString("{\"mimeType\":\"audio/wav\",\"data\":\"AAAA\"}");
    }

    @Test
    void withNoTargetLeftThe400NamesTheFieldAndTheModel() {
        serve("anthropic");

        ClientResponse answer =
                client.post("/v1/responses", "{\"model\":\"m\",\"input\":\"Go\",\"prompt\":\"pmpt_1\"}");

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.error()).contains("model m ", "prompt");
    }

    @Test
    void aMalformedCallReachesNoProvider() {
        claudeThenGemini();

        ClientResponse answer = client.post(
                "/v1/chat/completions", "{\"model\":\"m\",\"messages\":[{\"role\":\"user\",\"content\":7}]}");

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.error()).contains("messages.content");
        assertThat(provider("claude").requests()).isEmpty();
        assertThat(provider("gemini").requests()).isEmpty();
    }

    @Test
    void aTranslatedStreamThatIsCutEndsInTheCallersErrorAndNotInAFinish() {
        serve("openai-compatible").next(Script.stream(Sample.CHAT.opening()).cut());

        assertThat(client.stream(Sample.MESSAGES, "m").readAll())
                .contains("Hello", "event: error")
                .doesNotContain("message_stop");
    }

    private void claudeThenGemini() {
        configure("""
                providers:
                  - {name: claude, type: anthropic, base-url: <claude>, api-keys: [claude-secret]}
                  - {name: gemini, type: gemini, base-url: <gemini>, api-keys: [gemini-secret]}
                models:
                  - {name: m, deployments: [{provider: claude}], fallbacks: [f]}
                  - {name: f, deployments: [{provider: gemini}]}
                """);
    }
}
