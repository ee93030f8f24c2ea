package io.drover.dialect.translation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.conversation.Part;
import io.drover.conversation.ReplyEvent;
import io.drover.conversation.Tool;
import io.drover.conversation.Usage;
import io.drover.dialect.StreamEventKind;
import io.drover.dialect.sse.SseEvent;
import io.drover.testing.Sample;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.node.StringNode;

/**
 * Tests that translation copes with unexpected values, unknown events and malformed tool calls in a provider's reply.
 */
class OddRepliesTest {
    private static final ReplyContent USUAL = new ReplyContent(
            "Hm",
            "Hello",
            List.of(new Part.ToolCall("call_number_1", Tool.Name.of("f"), "{\"a\":1}")),
            ReplyEvent.StopReason.END);

    @ParameterizedTest
    @MethodSource("io.drover.dialect.translation.DialectPair#all")
    void noOddValueInAnEventKeepsAStreamFromItsEnd(DialectPair pair) {
        List<String> events = usualEvents(pair.to());
        for (int at = 0; at < events.size(); at++) {
            for (String damaged : JsonMutations.of(events.get(at))) {
                List<String> stream = new ArrayList<>(events);
                stream.set(at, damaged);
                assertEnds(pair.from(), pair.translateStream(String.join("\n", stream)));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("io.drover.dialect.translation.DialectPair#all")
    void noOddValueInAWholeReplyKeepsItFromTheCaller(DialectPair pair) {
        for (String reply : JsonMutations.of(
                USUAL.encode(pair.to(), false, 99).endWholeReply(Usage.NONE, 0).toString())) {
            assertThat(Protocols.of(pair.from())
                            .newReplyScanner(1)
                            .onWholeReply(pair.translateReply(reply).getBytes(UTF_8)))
                    .as(reply)
                    .isTrue();
        }
    }

    @ParameterizedTest
    @MethodSource("io.drover.dialect.translation.DialectPair#all")
    void unknownEventsArePassedOver(DialectPair pair) {
        String stream = String.join("\n{\"type\":\"novelty\",\"delta\":\"?\"}\nnot JSON\n", usualEvents(pair.to()));

        assertThat(ReplyContent.fromStream(pair.from(), pair.translateStream(stream))
                        .withoutReasoning())
                .isEqualTo(USUAL.withoutReasoning());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            RESPONSES | {"a":oops} | {"a":oops}
            MESSAGES  | {"a":oops} | {"malformed_arguments":"{\\"a\\":oops}"}
            GEMINI    | {"a":      | {"malformed_arguments":"{\\"a\\":"}
            GEMINI    | [1]        | {"malformed_arguments":"[1]"}
            MESSAGES  | ''         | {}
            RESPONSES | ''         | {}
            """)
    void malformedArgumentsReachTheCallerInAFormThatItCanParse(Dialect from, String given, String shown) {
        List<SseEvent> events =
                new DialectPair(from, Dialect.CHAT).translateStream("""
                {"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"name":"f","arguments":%s}}]}}]}""".formatted(StringNode.valueOf(given)));

        assertThat(ReplyContent.fromStream(from, events).calls())
                .map(Part.ToolCall::arguments)
                .containsExactly(shown);
        assertEnds(from, events);
    }

    @ParameterizedTest
    @EnumSource(names = {"RESPONSES", "MESSAGES", "GEMINI"})
    void interleavedCallsComeOutOneAfterTheOther(Dialect from) {
        List<SseEvent> events = new DialectPair(from, Dialect.CHAT).translateStream("""
                {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"0","function":{"name":"f","arguments":"{\\"a\\":"}}]}}]}
                {"choices":[{"delta":{"tool_calls":[{"index":1,"id":"1","function":{"name":"g","arguments":"{\\"b\\":"}}]}}]}
                {"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"1}"}}]}}]}
                {"choices":[{"delta":{"tool_calls":[{"index":1,"function":{"arguments":"2}"}}]}}]}""");

        assertThat(ReplyContent.fromStream(from, events).calls())
                .map(call -> call.name().local() + call.arguments())
                .containsExactly("f{\"a\":1}", "g{\"b\":2}");
    }

    @Test
    void aWholeReplyWithTextAfterItsJsonIsTheProvidersFault() {
        assertThatThrownBy(() ->
                        new DialectPair(Dialect.MESSAGES, Dialect.CHAT).translateReply(Sample.CHAT.reply() + " <html>"))
                .isInstanceOfSatisfying(
                        CallFailure.class, failure -> assertThat(failure.kind()).isEqualTo(FailureKind.BAD_REPLY));
    }

    private static List<String> usualEvents(Dialect dialect) {
        return USUAL.encode(dialect, true, 99).endStream(Usage.NONE, 0).stream()
                .map(SseEvent::data)
                .toList();
    }

    private static void assertEnds(Dialect dialect, List<SseEvent> events) {
        assertThat(events.stream()
                        .map(Protocols.of(dialect).newReplyScanner(1)::onEvent)
                        .toList())
                .endsWith(StreamEventKind.TERMINAL);
    }
}
