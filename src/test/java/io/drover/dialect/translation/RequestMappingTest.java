package io.drover.dialect.translation;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Dialect;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Tests how the settings, turns and schemas of a request appear in the target's dialect. */
class RequestMappingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CHAT      | MESSAGES  | "max_completion_tokens":99999      | /max_tokens                     | 4096
            CHAT      | MESSAGES  | "temperature":1.7                  | /temperature                    | 1
            CHAT      | MESSAGES  | "stop":"END"                       | /stop_sequences                 | ["END"]
            CHAT      | MESSAGES  | "reasoning_effort":"xhigh"         | /output_config                  | {"effort":"high"}
            CHAT      | MESSAGES  | "seed":1                           | /cache_control                  | {"type":"ephemeral"}
            CHAT      | GEMINI    | "temperature":0,"top_p":0.90       | /generationConfig               | {"temperature":0,"topP":0.90}
            CHAT      | GEMINI    | "reasoning_effort":"none"          | /generationConfig/thinkingConfig | {"thinkingBudget":0}
            CHAT      | RESPONSES | "max_tokens":1                     | /max_output_tokens              | 16
            MESSAGES  | RESPONSES | "thinking":{"type":"enabled","budget_tokens":2000} | /reasoning      | {"effort":"low","summary":"auto"}
            MESSAGES  | CHAT      | "tools":[{"name":"f"}],"tool_choice":{"type":"any"} | /tool_choice   | "required"
            MESSAGES  | RESPONSES | "tools":[{"name":"f"}]             | /tools/0/strict                 | false
            MESSAGES  | GEMINI    | "tools":[{"name":"f"}],"tool_choice":{"type":"tool","name":"f"} | /toolConfig/functionCallingConfig | {"mode":"ANY","allowedFunctionNames":["f"]}
            MESSAGES  | CHAT      | "system":[{"type":"text","text":"x-anthropic-billing-header: 1"},{"type":"text","text":"Be brief"}] | /messages/0 | {"role":"system","content":"Be brief"}
            RESPONSES | MESSAGES  | "tools":[{"type":"function","name":"f"}],"parallel_tool_calls":false | /tool_choice | {"type":"auto","disable_parallel_tool_use":true}
            RESPONSES | GEMINI    | "text":{"format":{"type":"json_schema","schema":{"type":"object"}}} | /generationConfig | {"responseMimeType":"application/json","responseJsonSchema":{"type":"object"}}
            GEMINI    | CHAT      | "generation_config":{"max_output_tokens":64.0} | /max_tokens         | 64
            """)
    void aSettingTakesTheTargetsForm(Dialect from, Dialect to, String members, String pointer, String expected) {
        assertThat(sent(from, to, members).at(pointer)).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CHAT      | MESSAGES  | "seed":1,"logit_bias":{"1":2},"user":null        | logit_bias seed
            CHAT      | MESSAGES  | "temperature":1,"top_p":0.5                      | top_p
            CHAT      | MESSAGES  | "temperature":1,"reasoning_effort":"low"         | temperature
            CHAT      | GEMINI    | "reasoning_effort":"ludicrous"                   | reasoning_effort
            CHAT      | GEMINI    | "seed":12345678901                               | seed
            MESSAGES  | CHAT      | "stop_sequences":["a","b","c","d","e"]           | stop_sequences
            MESSAGES  | RESPONSES | "stop_sequences":["a"],"top_k":5                 | top_k stop_sequences
            MESSAGES  | GEMINI    | "tools":[{"name":"f","strict":true}]             | tools.strict
            MESSAGES  | RESPONSES | "output_config":{"format":{"type":"json_schema","schema":{"type":"object"}}} | format.strict
            RESPONSES | MESSAGES  | "tools":[{"type":"web_search"}],"store":true     | tools.web_search
            GEMINI    | CHAT      | "tools":[{"googleSearch":{}}],"odd\\r\\nname":1  | tools.googleSearch odd__name
            """)
    void whatIsLeftOutIsReported(Dialect from, Dialect to, String members, String names) {
        assertThat(new DialectPair(from, to).droppedFields(DialectPair.requestWith(from, members)))
                .containsExactlyInAnyOrder(names.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CHAT      | /messages | [{"role":"tool","tool_call_id":"c1","content":"Error: Gone"},{"role":"user","content":[{"type":"image_url","image_url":{"url":"data:image/png;base64,AAAA"}}]}]
            RESPONSES | /input    | [{"type":"function_call_output","call_id":"c1","output":[{"type":"input_text","text":"Error: Gone"},{"type":"input_image","image_url":"data:image/png;base64,AAAA","detail":"auto"}]}]
            GEMINI    | /contents | [{"role":"user","parts":[{"functionResponse":{"id":"c1","name":"f","response":{"error":"Gone"}}}]},{"role":"user","parts":[{"inlineData":{"mimeType":"image/png","data":"AAAA"}}]}]
            """)
    void aResultKeepsItsErrorAndItsImage(Dialect to, String pointer, String lastTurns) {
        JsonNode sent = sent(Dialect.MESSAGES, to, """
                "messages":[{"role":"user","content":"Go"},
                  {"role":"assistant","content":[{"type":"tool_use","id":"c1","name":"f","input":{}}]},
                  {"role":"user","content":[{"type":"tool_result","tool_use_id":"c1","is_error":true,"content":[
                    {"type":"text","text":"Gone"},{"type":"image","source":{"type":"base64","media_type":"image/png","data":"AAAA"}}]}]}]""");

        assertThat(sent.at(pointer).toString()).endsWith(lastTurns.substring(1));
    }

    @Test
    void everyCallIsAnsweredInTheNextTurnAndNoResultIsLost() {
        JsonNode sent = sent(Dialect.CHAT, Dialect.MESSAGES, """
                "messages":[{"role":"user","content":"Go"},
                  {"role":"assistant","tool_calls":[{"id":"a","function":{"name":"f"}},{"id":"b","function":{"name":"f"}}]},
                  {"role":"user","content":"Hurry"},
                  {"role":"tool","tool_call_id":"b","content":"Late"},{"role":"tool","tool_call_id":"z","content":"Stray"}]""");

        assertThat(sent.at("/messages/2/content").valueStream())
                .map(block -> Json.text(block, "tool_use_id") + ":"
                        + block.findValue("text").asString())
                .containsExactly(
                        "a:This call was given no result.",
                        "b:Late",
                        ":Hurry",
                        ":The result of an earlier tool call:",
                        ":Stray");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MESSAGES | "messages":[{"role":"assistant","content":[{"type":"tool_use","id":"c","name":"f"}]},{"role":"user","content":[{"type":"tool_result","tool_use_id":"c","status":"failed","content":"Gone"}]}] | Error: Gone
            MESSAGES | "messages":[{"role":"system","content":[{"type":"tool_addition","tool":{"type":"tool_reference","name":"f"}}]}] | The tool f can now be called.
            MESSAGES | "messages":[{"role":"system","content":[{"type":"tool_removal","tool":{"type":"tool_reference","name":"f"}}]}]  | The tool f can no longer be called.
            MESSAGES | "messages":[{"role":"assistant","content":[{"type":"fallback","from":{},"to":{}},{"type":"text","text":"Hi"}]}] | Hi
            GEMINI   | "contents":[{"role":"model","parts":[{"toolCall":{"id":"s"},"thoughtSignature":"c2ln"}]}] | {"toolCall":{"id":"s"}}
            """)
    void aBlockThatOnlyOneDialectHasBecomesText(Dialect from, String members, String text) {
        JsonNode messages = sent(from, Dialect.CHAT, members).path("messages");

        assertThat(Json.text(messages.path(messages.size() - 1), "content")).isEqualTo(text);
    }

    @Test
    void whatAnthropicCannotEnforceInASchemaIsPutInWords() {
        JsonNode sent = sent(Dialect.RESPONSES, Dialect.MESSAGES, """
                "text":{"format":{"type":"json_schema","schema":{"$schema":"draft","properties":{
                  "a":{"format":"int32","x-unit":"m"},"b":{"format":"uuid"},"c":{"minItems":1},"d":{"minItems":2}}}}}""");

        assertThat(sent.at("/output_config/format/schema")).hasToString("""
                {"properties":{"a":{"description":"(format: \\"int32\\") (x-unit: \\"m\\")"},"b":{"format":"uuid"},\
                "c":{"minItems":1},"d":{"description":"(minItems: 2)"}},"additionalProperties":false}""");
    }

    @Test
    void geminisOwnSchemaBecomesJsonSchema() {
        JsonNode sent = sent(Dialect.GEMINI, Dialect.CHAT, """
                "tools":[{"functionDeclarations":[{"name":"f","parameters":{"type":"OBJECT","property_ordering":["nullable"],
                  "properties":{"nullable":{"type":"STRING","nullable":true},"b":{"any_of":[{"type":"ARRAY","min_items":"1"}]}}}}]}]""");

        assertThat(sent.at("/tools/0/function/parameters")).hasToString("""
                {"type":"object","properties":{"nullable":{"type":["string","null"]},\
                "b":{"anyOf":[{"type":"array","minItems":1,"items":{}}]}}}""");
    }

    private static JsonNode sent(Dialect from, Dialect to, String members) {
        return JsonTrees.parseOrMissing(
                new DialectPair(from, to).translateRequest(DialectPair.requestWith(from, members)));
    }
}
