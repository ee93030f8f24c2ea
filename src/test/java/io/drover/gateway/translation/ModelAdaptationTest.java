package io.drover.gateway.translation;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests how a request is adapted when it stays in its dialect but goes to a model that the caller did not name. */
class ModelAdaptationTest extends GatewayTest {
    private static final String FOR_NEWEST_OPUS = """
            {"model":"claude-opus-5-6","max_tokens":128000,"thinking":{"type":"adaptive"},"output_config":{"effort":"medium"},\
            "novelty":1.50,"messages":[{"role":"user","content":"Go"},{"role":"system","content":"Mind"}]}""";

    @Test
    void aCallForTheNewestOpusWorksOnSonnet45() {
        fallBack("anthropic", "claude-opus-5-6", "claude-sonnet-4-5");

        assertThat(client.post("/v1/messages", FOR_NEWEST_OPUS).status()).isEqualTo(200);

        assertThat(provider("down").onlyRequest().body()).isEqualTo(FOR_NEWEST_OPUS);
        assertThat(provider("up").onlyRequest().body()).isEqualTo("""
                {"model":"claude-sonnet-4-5","max_tokens":64000,"novelty":1.50,"messages":[{"role":"user","content":"Go"},\
                {"role":"user","content":[{"type":"text","text":"<system>\\nMind\\n</system>"}]}],\
                "thinking":{"type":"enabled","budget_tokens":8192}}""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MESSAGES  | anthropic | claude-opus-5-6  | "temperature":0.5                                   | "temperature"      | "max_tokens":100         | temperature
            MESSAGES  | anthropic | claude-opus-5-6  | "tool_choice":{"type":"any"}                        | "any"              | "type":"auto"            | tool_choice
            MESSAGES  | anthropic | claude-sonnet-5  | "thinking":{"type":"enabled","budget_tokens":2000}  | budget_tokens      | "effort":"low"           |
            MESSAGES  | anthropic | claude-sonnet-5  | "speed":"fast"                                      | "speed"            | "max_tokens":100         | speed
        RESPONSES | openai    | gpt-5.5          | "reasoning":{"effort":"low","context":"all_turns"}  | "context"          | "effort":"low"           | reasoning.context
        CHAT      | openai    | gpt-4.1          | "response_format":{"json_schema":{"schema":{"type":"array"}}} | response_format | It must match  |
        CHAT      | openai    | gpt-4.1          | "tools":[{"function":{"parameters":{"pattern":"\\\\p{L}"}}}] | "pattern"      | (pattern:     |
        CHAT      | openai    | gpt-6.3-astra    | "reasoning_effort":"none","stop":"x"                | "stop"             | "reasoning_effort":"low" | stop
            CHAT      | openai    | gpt-5.5          | "max_tokens":50,"max_completion_tokens":null        | "max_tokens"       | "max_completion_tokens":50 |
            CHAT      | deepseek  | deepseek-flash   | "reasoning_effort":"none","store":false             | reasoning_effort   | "type":"disabled"        | store
            RESPONSES | openai    | gpt-4.1          | "reasoning":{"effort":"high"},"temperature":0.5     | "reasoning"        | "temperature":0.5        | reasoning
            GEMINI    | gemini    | gemini-4-neon    | "generationConfig":{"thinkingConfig":{"thinkingBudget":8192}} | thinkingBudget | "thinkingLevel":"MEDIUM" |
            """)
    void whatTheCatalogSaysAFallbackRefusesIsAdapted(
            Sample dialect,
            String type,
            String fallback,
            String members,
            String gone,
            String present,
            @Nullable String dropped) {
        fallBack(type, "m", fallback);

        ClientResponse answer = client.post(
                dialect.path("m", false),
                "{" + members + "," + dialect.request("m", false).substring(1));

        assertThat(provider("up").onlyRequest().body()).contains(present).doesNotContain(gone);
        assertThat(answer.header("x-drover-dropped")).isEqualTo(dropped);
    }

    @Test
    void aLaterSystemTurnInChatBecomesAnAsideForAModelThatTakesNone() {
        fallBack("openai-compatible", "m", "local");

        client.post("/v1/chat/completions", """
        {"model":"m","messages":[{"role":"system","content":"Be brief"},{"role":"user","content":"Go"},{"role":"developer","content":"Mind"}]}""");

        assertThat(provider("up").onlyRequest().json().path("messages")).hasToString("""
        [{"role":"system","content":"Be brief"},{"role":"user","content":"Go"},{"role":"user","content":"<system>\\nMind\\n</system>"}]""");
    }

    @Test
    void aRequestThatNeedsNoAdaptingKeepsItsBytes() {
        fallBack("anthropic", "claude-opus-5-6", "claude-opus-5-5");
        String spaced = FOR_NEWEST_OPUS.replace(",", " , ");

        client.post("/v1/messages", spaced);

        assertThat(provider("up").onlyRequest().body()).isEqualTo(spaced.replace("5-6", "5-5"));
    }

    private void fallBack(String type, String model, String fallback) {
        configure("""
                providers:
                  - {name: down, type: %1$s, base-url: <down>, api-keys: [down-secret]}
                  - {name: up, type: %1$s, base-url: <up>, api-keys: [up-secret]}
                models:
                  - {name: %2$s, deployments: [{provider: down}], fallbacks: [%3$s]}
                  - {name: %3$s, deployments: [{provider: up}]}
                """.formatted(type, model, fallback));
        provider("down").always(Script.status(500, "{}"));
    }
}
