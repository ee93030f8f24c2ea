package io.drover.dialect.translation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Dialect;
import io.drover.conversation.Usage;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamEventKind;
import io.drover.dialect.json.Json;
import io.drover.dialect.sse.SseEvent;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/** Tests with generated replies that each codec preserves content and usage, however a stream is divided. */
class ReplyPropertiesTest {
    private static final Usage USAGE = new Usage(11, 7, 5, 0, 0);

    @Property(seed = "1", tries = 200)
    void aWholeReplySurvivesEachCodec(@ForAll("replies") ReplyContent content, @ForAll("dialects") Dialect dialect) {
        byte[] reply = Json.toBytes(content.encode(dialect, false, 3).endWholeReply(USAGE, 2));
        ReplyScanner scanner = Protocols.of(dialect).newReplyScanner(1);

        assertThat(ReplyContent.fromWholeReply(dialect, new String(reply, UTF_8)))
                .isEqualTo(content);
        assertThat(scanner.onWholeReply(reply)).isTrue();
        assertThat(scanner.reportedUsage()).contains(USAGE);
    }

    @Property(seed = "2", tries = 200)
    void aStreamedReplySurvivesEachCodec(
            @ForAll("replies") ReplyContent content,
            @ForAll("dialects") Dialect dialect,
            @ForAll @IntRange(min = 1, max = 9) int pieceLength) {
        List<SseEvent> events = content.encode(dialect, true, pieceLength).endStream(USAGE, 2);
        ReplyScanner scanner = Protocols.of(dialect).newReplyScanner(1);

        assertThat(ReplyContent.fromStream(dialect, events)).isEqualTo(content);
        assertThat(events.stream().map(scanner::onEvent).toList())
                .containsOnlyOnce(StreamEventKind.TERMINAL)
                .endsWith(StreamEventKind.TERMINAL);
        assertThat(scanner.reportedUsage()).contains(USAGE);
    }

    @Property(seed = "3", tries = 120)
    void aTranslatedStreamIsTheSameWhereverItsBytesAreSplit(
            @ForAll("replies") ReplyContent content, @ForAll("dialectPairs") DialectPair pair, @ForAll Random random) {
        byte[] stream =
                joined(content.encode(pair.to(), true, 8).endStream(USAGE, 2)).getBytes(UTF_8);
        List<SseEvent> unsplit = pair.translateStream(stream);

        // A Gemini caller is shown reasoning only if it asks for it.
        assertThat(ReplyContent.fromStream(pair.from(), unsplit))
                .isEqualTo(pair.from() == Dialect.GEMINI ? content.withoutReasoning() : content);
        assertThat(comparable(pair.translateStream(
                        stream, random.ints(5, 0, stream.length).sorted().toArray())))
                .isEqualTo(comparable(unsplit));
        assertThat(comparable(pair.translateStream(
                        stream, IntStream.range(0, stream.length).toArray())))
                .isEqualTo(comparable(unsplit));
    }

    @Provide
    Arbitrary<ReplyContent> replies() {
        return ConversationArbitraries.replies();
    }

    @Provide
    Arbitrary<Dialect> dialects() {
        return Arbitraries.of(Dialect.values());
    }

    @Provide
    Arbitrary<DialectPair> dialectPairs() {
        return Arbitraries.of(DialectPair.all());
    }

    /** Returns the stream as text, without the reply's generated id and timestamp. */
    private static String comparable(List<SseEvent> events) {
        return joined(events).replaceAll("[0-9a-f]{28}|\"created(_at)?\":\\d+", "");
    }

    private static String joined(List<SseEvent> events) {
        return events.stream().map(event -> new String(event.raw(), UTF_8)).collect(Collectors.joining());
    }
}
