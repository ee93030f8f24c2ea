package io.drover.dialect.translation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.conversation.Usage;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.sse.SseEvent;
import io.drover.dialect.sse.SseReader;
import io.drover.testing.Sample;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Tests how the stop reasons, tool names and deltas of a reply appear in the caller's dialect. */
class ReplyMappingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MESSAGES  | CHAT      | {"choices":[{"message":{"content":"a"},"finish_reason":"length"}]}   | /stop_reason | max_tokens
            MESSAGES  | CHAT      | {"choices":[{"message":{"content":"a"},"finish_reason":"novel"}]}    | /stop_reason | end_turn
            MESSAGES  | CHAT      | {"choices":[{"message":{"refusal":"No"},"finish_reason":"stop"}]}    | /stop_reason | refusal
            MESSAGES  | GEMINI    | {"candidates":[{"content":{"parts":[{"functionCall":{"name":"f"}}]},"finishReason":"STOP"}]} | /stop_reason | tool_use
            CHAT      | GEMINI    | {"promptFeedback":{"blockReason":"SAFETY"}}                          | /choices/0/finish_reason | content_filter
            CHAT      | MESSAGES  | {"content":[],"stop_reason":"model_context_window_exceeded"}         | /choices/0/finish_reason | length
            CHAT      | MESSAGES  | {"content":[{"type":"tool_use","name":"f"}],"stop_reason":"schema_enforcement_failed"} | /choices/0/finish_reason | content_filter
            CHAT      | GEMINI    | {"candidates":[{"finishReason":"ESCALATION"}]}                       | /choices/0/finish_reason | content_filter
            MESSAGES  | GEMINI    | {"candidates":[{"finishReason":"UNEXPECTED_TOOL_CALL"}]}             | /content/0/text | [The model's provider broke this reply off: UNEXPECTED_TOOL_CALL.]
            CHAT      | RESPONSES | {"output":[{"type":"message","content":[{"type":"refusal","refusal":"No"}]}]} | /choices/0/message/refusal | No
            RESPONSES | MESSAGES  | {"content":[],"stop_reason":"max_tokens"}                            | /incomplete_details/reason | max_output_tokens
            RESPONSES | GEMINI    | {"modelVersion":"gemini-x","candidates":[{"finishReason":"STOP"}]}   | /model | gemini-x
            GEMINI    | RESPONSES | {"status":"incomplete","incomplete_details":{"reason":"content_filter"}} | /candidates/0/finishReason | SAFETY
            """)
    void anEndingTakesTheCallersForm(Dialect from, Dialect to, String reply, String pointer, String expected) {
        assertThat(JsonTrees.parseOrMissing(new DialectPair(from, to).translateReply(reply))
                        .at(pointer)
                        .asString())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"a.b:c", "9lives", "mcp__a_server_with_a_very_long_name__and_a_tool_with_a_longer_one_still"})
    void aNameIsMadeToFitAndIsRestored(String name) {
        JsonNode item = toolCallItem("{\"type\":\"function\",\"name\":\"" + name + "\"}", "{}");

        assertThat(Json.text(item, "name")).isEqualTo(name);
    }

    @Test
    void aFreeTextToolOfANamespaceComesBackAsOne() {
        ObjectNode item = (ObjectNode) toolCallItem("""
                {"type":"namespace","name":"shell","tools":[{"type":"custom","name":"exec"}]}""", "{\"input\":\"ls -l\"}");

        assertThat(item.retain("namespace", "type", "name", "input")).hasToString("""
                {"namespace":"shell","type":"custom_tool_call","name":"exec","input":"ls -l"}""");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{\"type\":\"response.output_text.delta\",\"delta\":\"Hello\"}"})
    void theFinalEventOfResponsesSuppliesTextOnlyIfNoneWasStreamed(String earlierEvent) {
        var events = new DialectPair(Dialect.CHAT, Dialect.RESPONSES).translateStream(earlierEvent + """

                {"type":"response.completed","response":{"output":[{"type":"reasoning"},\
                {"type":"message","content":[{"text":"Hello"}]}]}}""");

        assertThat(ReplyContent.fromStream(Dialect.CHAT, events).text()).isEqualTo("Hello");
    }

    @Test
    void eachDeltaIsPassedOnAsItComes() {
        Translation translation = new DialectPair(Dialect.MESSAGES, Dialect.CHAT)
                .translation(DialectPair.requestWith(Dialect.MESSAGES, ""), DialectPair.targetProfile(true));
        SseReader reader = new SseReader(1000);

        assertThat(Sample.CHAT.events().subList(0, 3))
                .map(event -> translation.translateEvents(reader.read(event.getBytes(UTF_8))).stream()
                        .map(SseEvent::name)
                        .collect(Collectors.joining(" ")))
                .containsExactly("message_start", "content_block_start content_block_delta", "content_block_delta");
    }

    /** Returns the item that a Responses caller gets when Claude calls the caller's only tool. */
    private static JsonNode toolCallItem(String tool, String input) {
        Translation translation = new DialectPair(Dialect.RESPONSES, Dialect.MESSAGES)
                .translation(
                        DialectPair.requestWith(Dialect.RESPONSES, "\"tools\":[" + tool + "]"),
                        DialectPair.targetProfile(false));
        String name = JsonTrees.parseRequest(translation.takeRequest(Operation.GENERATE))
                .at("/tools/0/name")
                .asString();
        assertThat(name).matches("[A-Za-z_][\\w-]{0,63}");
        String reply = """
                {"content":[{"type":"tool_use","id":"toolu_0123456789","name":"%s","input":%s}]}""".formatted(name, input);
        return JsonTrees.parseReply(translation.translateWholeReply(reply.getBytes(UTF_8), Usage.NONE, 0))
                .at("/output/0");
    }
}
