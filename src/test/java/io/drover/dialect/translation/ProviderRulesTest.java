package io.drover.dialect.translation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.dialect.codec.DroppedFields;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.json.JsonTrees;
import io.drover.provider.ProviderType;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Tests the translation of input that one provider or client writes and another would reject or misread. */
class ProviderRulesTest {
    private static final DialectPair CHAT_TO_CLAUDE = new DialectPair(Dialect.CHAT, Dialect.MESSAGES);
    private static final DialectPair CODEX_TO_CLAUDE = new DialectPair(Dialect.RESPONSES, Dialect.MESSAGES);

    @Test
    void aPatternWithAUnicodePropertyReachesOpenAiInWords() {
        JsonNode properties = sentToOpenAi(Dialect.MESSAGES, """
                "tools":[{"name":"f","input_schema":{"properties":{"a":{"pattern":"\\\\p{L}+"},"b":{"pattern":"\\\\d+"}}}}]""").findValue("properties");

        assertThat(properties).hasToString("""
                {"a":{"description":"(pattern: \\"\\\\\\\\p{L}+\\")"},"b":{"pattern":"\\\\d+"}}""");
    }

    @Test
    void anOutputSchemaForAListReachesOpenAiInWords() {
        JsonNode sent = sentToOpenAi(Dialect.GEMINI, """
                "generationConfig":{"responseMimeType":"application/json","responseSchema":{"type":"ARRAY","items":{"type":"STRING"}}}""");

        assertThat(sent.toString())
                .contains("It must match this JSON schema")
                .doesNotContain("json_schema", "json_object");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        20 | {"properties":{"a":{"type":"string"}},"required":["a"]}          | true
        21 | {"properties":{"a":{"type":"string"}},"required":["a"]}          | false
        12 | {"properties":{"a":{},"b":{}}}                                   | true
        13 | {"properties":{"a":{},"b":{}}}                                   | false
        16 | {"properties":{"a":{"type":["string","null"]}},"required":["a"]} | true
        17 | {"properties":{"a":{"type":["string","null"]}},"required":["a"]} | false
        """)
    void toolsAreStrictAtAnthropicOnlyWithinItsLimits(int count, String schema, boolean strict) {
        String request = DialectPair.requestWith(
                Dialect.CHAT,
                IntStream.range(0, count)
                        .mapToObj(i -> """
                                {"type":"function","function":{"name":"f%d","strict":true,"parameters":%s}}""".formatted(i, schema))
                        .collect(Collectors.joining(",", "\"tools\":[", "]")));

        assertThat(JsonTrees.parseOrMissing(CHAT_TO_CLAUDE.translateRequest(request))
                        .findValues("strict"))
                .hasSize(strict ? count : 0);
        assertThat(CHAT_TO_CLAUDE.droppedFields(request).contains("tools.strict"))
                .isEqualTo(!strict);
    }

    @Test
    void aCacheMarkInAToolsMessageGoesOnTheResultItself() {
        JsonNode sent = sent(CHAT_TO_CLAUDE, """
                "messages":[{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"f"}}]},
                 {"role":"tool","tool_call_id":"a","content":[{"type":"text","text":"ok","cache_control":{"type":"ephemeral"}}]}]""");

        assertThat(sent.at("/messages/1/content/0")).hasToString("""
                {"type":"tool_result","tool_use_id":"a","content":[{"type":"text","text":"ok"}],"cache_control":{"type":"ephemeral"}}""");
    }

    @Test
    void severalOutputsOfOneCallAreOneResult() {
        JsonNode results = sent(CODEX_TO_CLAUDE, """
                "input":[{"type":"function_call","call_id":"a","name":"f"},{"type":"function_call","call_id":"b","name":"f"},
                 {"type":"function_call_output","call_id":"a","output":"begun"},{"type":"function_call_output","call_id":"b","output":"other"},
                 {"type":"function_call_output","call_id":"a","output":"done"}]""").at("/messages/1/content");

        assertThat(results)
                .extracting(result -> result.path("tool_use_id").asString() + result.findValuesAsString("text"))
                .containsExactly("a[begun, done]", "b[other]");
    }

    @Test
    void aMessageBetweenCodexsAgentsIsAUsersTurnUnlessItIsEncrypted() {
        String input = """
                "input":[{"type":"agent_message","author":"/root","recipient":"/root/x",
                  "content":[{"type":"input_text","text":"Task:"},{"type":"encrypted_content","encrypted_content":"%s"}]}]""";

        assertThat(sent(CODEX_TO_CLAUDE, input.formatted("List the files"))
                        .at("/messages/0")
                        .findValuesAsString("text"))
                .containsExactly("Task:", "List the files");
        assertThatThrownBy(() -> sent(CODEX_TO_CLAUDE, input.formatted("gAAAAABn")))
                .hasMessageContaining("encrypted_content");
    }

    @Test
    void geminisSignatureOnAChatCallComesBackWithThatCall() {
        DialectPair pair = new DialectPair(Dialect.MESSAGES, Dialect.CHAT);
        String state = "{\"google\":{\"thought_signature\":\"c2ln\"}}";
        JsonNode said = JsonTrees.parseOrMissing(pair.translateReply("""
                {"choices":[{"message":{"tool_calls":[{"id":"a","function":{"name":"f","arguments":"{}"},"extra_content":%s},
                  {"id":"b","function":{"name":"f","arguments":"{}"}}]}}]}""".formatted(state)));

        JsonNode turn = sent(pair, """
                "messages":[{"role":"user","content":"Go"},{"role":"assistant","content":%s}]""".formatted(said.path("content"))).at("/messages/1");

        assertThat(turn.path("tool_calls"))
                .extracting(call -> call.path("extra_content").toString())
                .containsExactly(state, "");
        assertThat(turn.has("reasoning_content")).isFalse();
    }

    @Test
    void commentaryAndTheAnswerAreNotRunTogether() {
        String reply = new DialectPair(Dialect.CHAT, Dialect.RESPONSES).translateReply("""
                {"output":[{"type":"message","phase":"commentary","content":[{"text":"Let me "},{"text":"see."}]},
                  {"type":"web_search_call"},{"type":"message","phase":"final_answer","content":[{"text":"It is "},{"text":"4."}]}]}""");

        assertThat(JsonTrees.parseOrMissing(reply)
                        .at("/choices/0/message/content")
                        .asString())
                .isEqualTo("Let me see.\n\nIt is 4.");
    }

    private static JsonNode sent(DialectPair pair, String members) {
        return JsonTrees.parseOrMissing(pair.translateRequest(DialectPair.requestWith(pair.from(), members)));
    }

    private static JsonNode sentToOpenAi(Dialect from, String members) {
        TargetProfile profile = new TargetProfile(
                "upstream",
                DialectPair.ISSUER,
                DialectPair.targetProfile(false)
                        .capabilities()
                        .withChatHabits(ProviderType.OPENAI.adapter().chatHabits()),
                null,
                false,
                false,
                1000,
                new DroppedFields());
        byte[] sent = new DialectPair(from, Dialect.RESPONSES)
                .translation(DialectPair.requestWith(from, members), profile)
                .takeRequest(Operation.GENERATE);
        return JsonTrees.parseOrMissing(new String(sent, UTF_8));
    }
}
