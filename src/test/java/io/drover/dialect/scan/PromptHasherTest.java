package io.drover.dialect.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.dialect.Endpoint;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PromptHasherTest {

    static Stream<Arguments> requests() {
        return Stream.of(
                Arguments.of(Dialect.MESSAGES, """
                        {"model":"m","messages":[{"role":"user","content":"QUESTION"},
                          {"role":"assistant","content":[{"type":"tool_use","id":"a","name":"f","input":{"x":"ARGUMENT"}}]},
                          {"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":"RESULT"}]}],
                         "tools":[{"name":"f","input_schema":{"title":"TOOL"}}],"system":"SYSTEM"}"""),
                Arguments.of(Dialect.CHAT, """
                        {"model":"m","messages":[{"role":"system","content":"SYSTEM"},{"role":"user","content":"QUESTION"},
                          {"role":"assistant","tool_calls":[{"id":"a","function":{"name":"f","arguments":"ARGUMENT"}}]},
                          {"role":"tool","tool_call_id":"a","content":"RESULT"}],
                         "tools":[{"type":"function","function":{"name":"TOOL"}}]}"""),
                Arguments.of(Dialect.RESPONSES, """
                        {"model":"m","instructions":"SYSTEM","tools":[{"type":"function","name":"TOOL"}],
                         "input":[{"role":"user","content":"QUESTION"},
                          {"type":"function_call","call_id":"a","name":"f","arguments":"ARGUMENT"},
                          {"type":"function_call_output","call_id":"a","output":"RESULT"}]}"""),
                Arguments.of(Dialect.RESPONSES, """
                        {"model":"m","input":[{"type":"additional_tools","role":"developer","tools":[{"name":"TOOL"}]},
                          {"role":"developer","content":[{"type":"input_text","text":"SYSTEM"}]},
                          {"role":"user","content":"QUESTION"},{"type":"custom_tool_call","input":"ARGUMENT"},
                          {"type":"custom_tool_call_output","output":[{"type":"input_text","text":"RESULT"}]}]}"""),
                Arguments.of(Dialect.GEMINI, """
                        {"systemInstruction":{"role":"user","parts":[{"text":"SYSTEM"}]},
                         "tools":[{"functionDeclarations":[{"name":"TOOL"}]}],"contents":[{"parts":[{"text":"QUESTION"}]},
                          {"role":"model","parts":[{"functionCall":{"name":"f","args":{"x":"ARGUMENT"}}}]},
                          {"role":"user","parts":[{"functionResponse":{"name":"f","response":{"x":"RESULT"}}}]}]}"""));
    }

    @ParameterizedTest
    @MethodSource("requests")
    void aChangeAltersOnlyTheHashOfItsOwnPart(Dialect dialect, String request) {
        List<String> parts = List.of("TOOL", "SYSTEM", "QUESTION", "ARGUMENT", "RESULT");
        List<Integer> original = hashesOf(dialect, request);

        assertThat(original).hasSameSizeAs(parts);
        assertThat(fingerprintOf(dialect, request).openingLength()).isOne();
        for (String part : parts) {
            List<Integer> changed = hashesOf(dialect, request.replace(part, "other"));
            assertThat(parts.stream()
                            .filter(each ->
                                    !changed.get(parts.indexOf(each)).equals(original.get(parts.indexOf(each)))))
                    .containsExactly(part);
        }
    }

    @Test
    void marksSpacingABillingHeaderAndDeferredToolsAreNoChange() {
        String plain = """
                {"model":"m","tools":[{"name":"f"}],"system":"Be brief.","messages":[{"role":"user","content":"Hi, "}]}""";
        String marked = """
                {"model":"m", "metadata": {"user_id": "u"}, "cache_control": {"type": "ephemeral"},
                 "tools": [{"name": "f", "cache_control": {"type": "ephemeral"}}, {"name": "g", "defer_loading": true}],
                 "system": [{"type": "text", "text": "x-anthropic-billing-header: cch=1a2b;"},
                            {"cache_control": {"type": "ephemeral", "ttl": "1h"}, "text": "Be brief." , "type": "text"}],
                 "messages": [{"role": "user", "content": [{"type": "text", "text": "Hi, ",
                               "cache_control": {"type": "ephemeral", "ttl": "1h"}}]}]}""";

        assertThat(hashesOf(Dialect.MESSAGES, marked)).isEqualTo(hashesOf(Dialect.MESSAGES, plain));
    }

    @Test
    void theMiddleOfALongTextIsHashed() {
        String filler = "x".repeat(100_000);
        String request = "{\"model\":\"m\",\"input\":\"" + filler + "MIDDLE" + filler + "\"}";

        assertThat(hashesOf(Dialect.RESPONSES, request))
                .isNotEqualTo(hashesOf(Dialect.RESPONSES, request.replace("MIDDLE", "middle")));
    }

    private static List<Integer> hashesOf(Dialect dialect, String request) {
        PromptFingerprint prompt = fingerprintOf(dialect, request);
        return IntStream.concat(IntStream.of(prompt.tools(), prompt.system()), IntStream.of(prompt.messages()))
                .boxed()
                .toList();
    }

    private static PromptFingerprint fingerprintOf(Dialect dialect, String request) {
        byte[] body = request.getBytes(UTF_8);
        PromptHasher hasher = new PromptHasher(body, dialect);
        RequestScanner.scan(new Endpoint(dialect, Operation.GENERATE, "m", false), body, hasher);
        return requireNonNull(hasher.fingerprint());
    }
}
