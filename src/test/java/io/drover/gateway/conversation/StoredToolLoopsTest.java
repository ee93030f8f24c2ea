package io.drover.gateway.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Tests tool calls and their results in a stored conversation. */
class StoredToolLoopsTest extends MemoryTestBase {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        CHAT      | {"choices":[{"message":{"tool_calls":[{"id":"c1","function":{"name":"read","arguments":"{\\"n\\":1}"}}]},"finish_reason":"tool_calls"}]} \
                  | {"model":"m","messages":[{"role":"tool","tool_call_id":"c1","content":"File text"}]}
        RESPONSES | {"status":"completed","output":[{"type":"function_call","call_id":"c1","name":"read","arguments":"{\\"n\\":1}"}]} \
                  | {"model":"m","input":[{"type":"function_call_output","call_id":"c1","output":"File text"}]}
        MESSAGES  | {"content":[{"type":"tool_use","id":"c1","name":"read","input":{"n":1}}],"stop_reason":"tool_use"} \
                  | {"model":"m","messages":[{"role":"user","content":[{"type":"tool_result","tool_use_id":"c1","content":"File text"}]}]}
        GEMINI    | {"candidates":[{"content":{"parts":[{"functionCall":{"name":"read","args":{"n":1}}}]},"finishReason":"STOP"}]} \
                  | {"contents":[{"role":"user","parts":[{"functionResponse":{"name":"read","response":{"output":"File text"}}}]}]}
        """)
    void aResultAloneAnswersTheStoredCall(Sample dialect, String call, String result) {
        ScriptedProvider provider = serve(dialect.providerType()).next(Script.ok(call));

        say(dialect, "Read it");
        turn(dialect, result);

        assertThat(provider.request(1).body())
                .containsSubsequence("Read it", "\"read\"", "File text")
                .doesNotContain("no result");
        assertThat(stored())
                .containsExactly("user: Read it", "assistant: ", "tool: File text", "assistant: Hello wörld");
        JsonNode messages = messages();
        assertThat(messages.at("/1/tool_calls/0/function/arguments").asString()).isEqualTo("{\"n\":1}");
        assertThat(messages.at("/2/tool_call_id").asString())
                .isNotEmpty()
                .isEqualTo(messages.at("/1/tool_calls/0/id").asString());
    }

    @Test
    void streamedCallsAreStoredWithTheirArgumentsJoined() {
        serve("openai").next(Script.stream("""
        data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"f","arguments":"{\\"n\\""}}]}}]}

        data: {"choices":[{"delta":{"tool_calls":[{"index":1,"id":"b","function":{"name":"g"}}]}}]}

        data: {"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":":1}"}}]},"finish_reason":"tool_calls"}]}

        data: [DONE]

        """));

        remembering.stream(Sample.CHAT, "m").readAll();

        assertThat(messages().findValuesAsString("arguments")).containsExactly("{\"n\":1}", "{}");
    }

    @Test
    void parallelCallsFromResponsesAreStoredAsOneMessage() {
        serve("openai");

        turn(Sample.RESPONSES, """
        {"model":"m","input":[{"type":"function_call","call_id":"a","name":"f"},{"type":"function_call","call_id":"b","name":"f"},
         {"type":"function_call_output","call_id":"a","output":"A"},{"type":"function_call_output","call_id":"b","output":"B"}]}""");

        assertThat(stored()).containsExactly("assistant: ", "tool: A", "tool: B", "assistant: Hello wörld");
    }

    @Test
    void earlierCallsGetIdsThatTheNextProviderTakes() {
        ScriptedProvider provider = serve("anthropic");
        String exchange = """
        {"role":"assistant","tool_calls":[{"id":"functions.read:0","function":{"name":"read","arguments":"{}"}}]},
        {"role":"tool","tool_call_id":"functions.read:0","content":"File text"},""";
        put("{\"messages\":[{\"role\":\"user\",\"content\":\"Read\"}," + exchange.repeat(2)
                + "{\"role\":\"assistant\",\"content\":\"Done\"}]}");

        say(Sample.MESSAGES, "Next");

        JsonNode sent = provider.onlyRequest().json();
        assertThat(sent.findValuesAsString("id"))
                .hasSize(2)
                .doesNotHaveDuplicates()
                .allMatch(each -> each.matches("[\\w-]+"))
                .isEqualTo(sent.findValuesAsString("tool_use_id"));
    }

    @Test
    void geminiResultsAnswerTheCallsOfTheModelsLastTurn() {
        serve("gemini");
        put("""
            {"messages":[{"role":"user","content":"Read"},
             {"role":"assistant","tool_calls":[{"id":"old","function":{"name":"read","arguments":"{}"}}]},
             {"role":"user","content":"Again"},
             {"role":"assistant","tool_calls":[{"id":"a","function":{"name":"read","arguments":"{}"}}]},
             {"role":"assistant","tool_calls":[{"id":"b","function":{"name":"read","arguments":"{}"}}]}]}""");

        turn(Sample.GEMINI, """
            {"contents":[{"role":"user","parts":[{"functionResponse":{"name":"read","response":{"output":"A"}}},
             {"functionResponse":{"name":"read","response":{"output":"B"}}}]}]}""");

        assertThat(messages().findValuesAsString("tool_call_id")).containsExactly("a", "b");
    }
}
