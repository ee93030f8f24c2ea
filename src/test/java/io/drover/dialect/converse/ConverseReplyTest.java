package io.drover.dialect.converse;

import static io.drover.dialect.StreamEventKind.CLOSING;
import static io.drover.dialect.StreamEventKind.CONTENT;
import static io.drover.dialect.StreamEventKind.FRAMING;
import static io.drover.dialect.StreamEventKind.TERMINAL;
import static io.drover.dialect.StreamEventKind.USAGE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.conversation.ReplyEvent;
import io.drover.conversation.Usage;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.sse.SseEvent;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests how a Converse reply is decoded and scanned. JSON is written with single quotes. */
class ConverseReplyTest {
    private static final String WHOLE = """
            {'output':{'message':{'role':'assistant','content':[
              {'reasoningContent':{'reasoningText':{'text':'Hm','signature':'c2ln'}}},
              {'reasoningContent':{'redactedContent':'AAAA'}},
              {'toolUse':{'toolUseId':'s','name':'nova_grounding','type':'server_tool_use','input':{'q':1}}},
              {'toolResult':{'toolUseId':'s','content':[{'text':'Hidden'}]}},
              {'citationsContent':{'content':[{'text':'Sunny'}],'citations':[
                {'title':'T','location':{'web':{'url':'https://a.example'}}},{'location':{'documentPage':{'start':1}}}]}},
              {'toolUse':{'toolUseId':'c','name':'f','input':{'a':1.50}}}]}},
             'stopReason':'tool_use','serviceTier':{'type':'flex'},'performanceConfig':{'latency':'optimized'},
             'usage':{'inputTokens':10,'outputTokens':5,'cacheReadInputTokens':100,'cacheWriteInputTokens':50,
               'cacheDetails':[{'ttl':'1h','inputTokens':30},{'ttl':'5m','inputTokens':20}]}}""";

    /** The same reply, in which no block has a stop event. */
    private static final String STREAM = """
            {'messageStart':{'role':'assistant'}}
            {'contentBlockDelta':{'contentBlockIndex':0,'delta':{'reasoningContent':{'text':'Hm'}}}}
            {'contentBlockDelta':{'contentBlockIndex':0,'delta':{'reasoningContent':{'signature':'c2'}}}}
            {'contentBlockDelta':{'contentBlockIndex':0,'delta':{'reasoningContent':{'signature':'ln'}}}}
            {'contentBlockDelta':{'contentBlockIndex':1,'delta':{'reasoningContent':{'redactedContent':'AAAA'}}}}
            {'contentBlockStart':{'contentBlockIndex':2,'start':{'toolUse':{'toolUseId':'s','name':'g','type':'server_tool_use'}}}}
            {'contentBlockDelta':{'contentBlockIndex':2,'delta':{'toolUse':{'input':'{}'}}}}
            {'contentBlockDelta':{'contentBlockIndex':3,'delta':{'toolResult':[{'text':'Hidden'}]}}}
            {'contentBlockDelta':{'contentBlockIndex':4,'delta':{'text':'Sunny'}}}
            {'contentBlockDelta':{'contentBlockIndex':4,'delta':{'citation':{'title':'T','location':{'web':{'url':'https://a.example'}}}}}}
            {'contentBlockStart':{'contentBlockIndex':5,'start':{'toolUse':{'toolUseId':'c','name':'f'}}}}
            {'contentBlockDelta':{'contentBlockIndex':5,'delta':{'toolUse':{'input':'{\\'a\\':1.50}'}}}}
            {'messageStop':{'stopReason':'tool_use'}}
            """;

    private static final String STOP = "{'messageStop':{'stopReason':'end_turn'}}";
    private static final String METADATA = "{'metadata':{'usage':{'inputTokens':10,'outputTokens':5}}}";

    private final List<ReplyEvent> events = new ArrayList<>();
    private final ReplyDecoder decoder = new ConverseReplyDecoder(event -> {
        if (!event.equals(new ReplyEvent.Text("")) && !event.equals(new ReplyEvent.Reasoning(""))) {
            events.add(event);
        }
    });
    private final ReplyScanner scanner = new ConverseReplyScanner();

    @Test
    void aWholeReplyAndItsStreamGiveTheSameEvents() {
        List<ReplyEvent> expected = List.of(
                new ReplyEvent.Reasoning("Hm"),
                new ReplyEvent.ReasoningState("c2ln"),
                new ReplyEvent.ReasoningState("redacted:AAAA"),
                new ReplyEvent.Text("Sunny"),
                new ReplyEvent.Citation("https://a.example", "T"),
                new ReplyEvent.ToolCall("c", "f"),
                new ReplyEvent.Arguments("{\"a\":1.50}"),
                new ReplyEvent.Stop(ReplyEvent.StopReason.END, ""));

        decoder.decodeWhole(JsonTrees.parseReply(bytes(WHOLE)));
        assertThat(events).isEqualTo(expected);

        events.clear();
        STREAM.lines().forEach(line -> decoder.decodeEvent(JsonTrees.parseReply(bytes(line))));
        assertThat(events).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "max_tokens, LENGTH, 1",
        "model_context_window_exceeded, LENGTH, 1",
        "guardrail_intervened, FILTERED, 1",
        "content_filtered, FILTERED, 1",
        "malformed_tool_use, END, 2"
    })
    void stopReasonsAreMappedAndAMalformedReplyGetsANote(String given, ReplyEvent.StopReason reason, int count) {
        decoder.decodeWhole(JsonTrees.parseReply(bytes("{'stopReason':'" + given + "'}")));

        assertThat(events).hasSize(count).endsWith(new ReplyEvent.Stop(reason, ""));
    }

    @Test
    void cacheCountsAreApartFromTheInputAndDividedByLifetime() {
        assertThat(scanner.onWholeReply(bytes(WHOLE))).isTrue();

        assertThat(scanner.reportedUsage()).contains(new Usage(10, 5, 100, 20, 30));
        assertThat(scanner.usageDetails().tiers()).map(Enum::name).containsExactly("FLEX", "FAST");
        assertThat(scanner.finishReason()).isEqualTo("tool_use");
    }

    @Test
    void aStreamIsCompleteWithItsStopReasonAndItsMetadata() {
        assertThat(List.of(
                        "{'messageStart':{}}",
                        "{'contentBlockDelta':{'delta':{'text':''}}}",
                        "{'contentBlockDelta':{'delta':{'text':'Hi'}}}",
                        STOP,
                        METADATA))
                .map(data -> scanner.onEvent(SseEvent.of("", bytes(data))))
                .containsExactly(FRAMING, FRAMING, CONTENT, CLOSING, TERMINAL);
        assertThat(scanner.reportedUsage()).contains(Usage.of(10, 5));
    }

    @Test
    void metadataAloneDoesNotCompleteAStream() {
        assertThat(scanner.onEvent(SseEvent.of("", bytes(METADATA)))).isEqualTo(USAGE);
        assertThat(scanner.canEndWithoutTerminalEvent()).isFalse();
        assertThat(scanner.onEvent(SseEvent.of("", bytes(STOP)))).isEqualTo(TERMINAL);
    }

    private static byte[] bytes(String singleQuoted) {
        return singleQuoted.replace('\'', '"').getBytes(UTF_8);
    }
}
