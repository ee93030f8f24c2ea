package io.drover.gateway.translation;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests token counting across dialects, and the estimate for a provider that cannot count. */
class TokenCountsTest extends GatewayTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gemini | {"totalTokens":42}  | :countTokens            | /generateContentRequest/contents/0/parts/0/text
            openai | {"input_tokens":42} | /responses/input_tokens | /input/0/content/0/text
            """)
    void aProviderThatCountsIsAskedInItsOwnDialect(String type, String reply, String route, String textAt) {
        ScriptedProvider provider = serve(type).next(Script.ok(reply));

        ClientResponse answer = count();

        assertThat(answer.body()).isEqualTo("{\"input_tokens\":42}");
        assertThat(answer.header("x-drover-estimated")).isNull();
        assertThat(provider.onlyRequest().target()).endsWith(route);
        assertThat(provider.onlyRequest().json().at(textAt).asString()).isEqualTo("Say hello");
    }

    @Test
    void aGeminiCallerIsCountedByAnthropicWithoutTheFieldsThatItRefusesThere() {
        ScriptedProvider provider = serve("anthropic").next(Script.ok("{\"input_tokens\":42}"));

        ClientResponse answer = client.post("/v1beta/models/m:countTokens", Sample.GEMINI.request("m", false));

        assertThat(answer.body()).isEqualTo("{\"totalTokens\":42}");
        assertThat(provider.onlyRequest().json().propertyNames()).containsExactly("model", "messages");
    }

    @Test
    void aProviderThatCannotCountGetsNoCallAndTheEstimateIsMarked() {
        ScriptedProvider provider = serve("deepseek");

        ClientResponse answer = count();

        assertThat(answer.json().get("input_tokens").asInt()).isBetween(2, 40);
        assertThat(answer.header("x-drover-estimated")).isEqualTo("true");
        assertThat(provider.requests()).isEmpty();
    }

    private ClientResponse count() {
        return client.post("/v1/messages/count_tokens", Sample.MESSAGES.request("m", false));
    }
}
