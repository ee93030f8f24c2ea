package io.drover.dialect.translation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Dialect;
import io.drover.conversation.ReplyEvent;
import io.drover.conversation.ReplyEvent.Citation;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.sse.SseEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Tests that the web pages which a reply cites reach the caller, with the passages that they support. */
class CitationsTest {
    /** Each reply says "Sée 🌊. High tide." and cites this page for its second sentence. */
    private static final Citation TIDES = new Citation("https://example.org/tides", "Tides", 7, 17);

    private static final String PAGE = "\"url\":\"https://example.org/tides\",\"title\":\"Tides\"";
    private static final String SPAN = PAGE + ",\"start_index\":7,\"end_index\":17";
    private static final String ITEM = """
            {"type":"message","content":[{"type":"output_text","text":"Sée 🌊. "},{"type":"output_text","text":"High tide.",\
            "annotations":[{"type":"file_citation","file_id":"f"},{"type":"url_citation",%s,"start_index":0,"end_index":10}]}]}\
            """.formatted(PAGE);
    private static final String GROUNDING = """
            "groundingMetadata":{"groundingChunks":[{"web":{"uri":"https://example.org/tides","title":"Tides"}}],\
            "groundingSupports":[{"segment":{"startIndex":11,"endIndex":21},"groundingChunkIndices":[0]}]}""";

    private static final Map<Dialect, String> REPLIES = Map.of(
            Dialect.CHAT, """
            {"choices":[{"message":{"content":"Sée 🌊. High tide.","annotations":[{"url_citation":{%s}}]}}]}""".formatted(SPAN),
            Dialect.RESPONSES, "{\"output\":[" + ITEM + "]}",
            Dialect.MESSAGES, """
            {"content":[{"type":"text","text":"Sée 🌊. "},{"type":"text","text":"High tide.","citations":[{%s}]}]}""".formatted(PAGE),
            Dialect.GEMINI, """
            {"candidates":[{"content":{"parts":[{"text":"Sée 🌊. High tide."}]},%s}]}""".formatted(GROUNDING));

    private static final Map<Dialect, String> STREAMS = Map.of(
            Dialect.CHAT, """
            {"choices":[{"delta":{"annotations":[{"url_citation":{%1$s}}]}}]}
            {"choices":[{"delta":{"content":"Sée 🌊. "}}]}
            {"choices":[{"delta":{"content":"High tide.","annotations":[{"url_citation":{%1$s}}]}}]}""".formatted(SPAN),
            Dialect.RESPONSES, """
            {"type":"response.output_text.delta","delta":"Sée 🌊. High tide."}
            {"type":"response.output_item.done","item":%s}""".formatted(ITEM),
            Dialect.MESSAGES, """
            {"type":"content_block_delta","delta":{"text":"Sée 🌊. "}}
            {"type":"content_block_stop"}
            {"type":"content_block_delta","delta":{"citation":{%s}}}
            {"type":"content_block_delta","delta":{"text":"High tide."}}
            {"type":"content_block_stop"}""".formatted(PAGE),
            Dialect.GEMINI, """
            {"candidates":[{"content":{"parts":[{"text":"Hm ✓","thought":true},{"text":"Sée 🌊. "}]}}]}
            {"candidates":[{"content":{"parts":[{"text":"High tide."}]},%s}]}""".formatted(GROUNDING));

    static Stream<DialectPair> pairs() {
        return DialectPair.all().stream().filter(pair -> REPLIES.containsKey(pair.to()));
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void aCitationKeepsItsPageAndItsPassage(DialectPair pair) {
        // In Messages, a citation supports a whole block.
        Citation expected = pair.from() == Dialect.MESSAGES ? new Citation(TIDES.url(), "Tides", 0, 17) : TIDES;
        JsonNode whole = JsonTrees.parseOrMissing(pair.translateReply(REPLIES.get(pair.to())));
        List<SseEvent> stream = pair.translateStream(STREAMS.get(pair.to()));

        assertThat(citations(pair.from(), decoder -> decoder.decodeWhole(whole)))
                .containsExactly(expected);
        assertThat(citations(pair.from(), stream)).containsExactly(expected);
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void noOddValueInACitationKeepsTheReplyFromTheCaller(DialectPair pair) {
        for (String reply : JsonMutations.of(REPLIES.get(pair.to()))) {
            assertThat(Protocols.of(pair.from())
                            .newReplyScanner(1)
                            .onWholeReply(pair.translateReply(reply).getBytes(UTF_8)))
                    .as(reply)
                    .isTrue();
        }
    }

    @Test
    void aListOfSourcesThatEveryChunkRepeatsIsCitedOnceAndInOrder() {
        List<SseEvent> stream = new DialectPair(Dialect.GEMINI, Dialect.CHAT).translateStream("""
                {"citations":["https://b.example","https://a.example"],"choices":[{"delta":{"content":"Yes[2]"}}]}
                {"citations":["https://b.example","https://a.example"],"choices":[],\
                "search_results":[{"url":"https://a.example","title":"A"}]}""");

        assertThat(citations(Dialect.GEMINI, stream))
                .containsExactly(new Citation("https://b.example", ""), new Citation("https://a.example", "A"));
    }

    @Test
    void sourcesThatFollowAToolCallGoToTheTextBeforeIt() {
        String reply = new DialectPair(Dialect.RESPONSES, Dialect.GEMINI).translateReply("""
                {"candidates":[{"content":{"parts":[{"text":"Sée 🌊. High tide."},{"functionCall":{"name":"f"}}]},%s}]}""".formatted(GROUNDING));

        assertThat(JsonTrees.parseOrMissing(reply).at("/output/0/content/0/annotations"))
                .hasToString("[{\"type\":\"url_citation\"," + SPAN + "}]");
    }

    private static List<ReplyEvent> citations(Dialect dialect, List<SseEvent> stream) {
        return citations(dialect, decoder -> stream.forEach(event -> decoder.decodeEvent(event.dataAsTree())));
    }

    private static List<ReplyEvent> citations(Dialect dialect, Consumer<ReplyDecoder> feed) {
        List<ReplyEvent> events = new ArrayList<>();
        ReplyDecoder decoder = Protocols.of(dialect).codec().newReplyDecoder(events::add);
        feed.accept(decoder);
        decoder.end();
        return events.stream().filter(Citation.class::isInstance).toList();
    }
}
