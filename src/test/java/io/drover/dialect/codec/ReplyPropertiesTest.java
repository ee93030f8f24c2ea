package io.drover.dialect.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Dialect;
import io.drover.conversation.Usage;
import io.drover.dialect.Json;
import io.drover.dialect.Protocol;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamEventKind;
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

class ReplyPropertiesTest {
    private static final Usage USAGE = new Usage(11, 7, 5, 0, 0);

    @Property(seed = "1", tries = 200)
    void aWholeReplySurvivesEachCodec(@ForAll("replies") ReplyContent said, @ForAll Dialect dialect) {
        byte[] reply = Json.bytes(said.encoded(dialect, false, 3).fold(USAGE, 2));
        ReplyScanner scanner = Protocol.of(dialect).watch(1);

        assertThat(ReplyContent.inWhole(dialect, new String(reply, UTF_8))).isEqualTo(said);
        assertThat(scanner.seeWhole(reply)).isTrue();
        assertThat(scanner.reported()).contains(USAGE);
    }

    @Property(seed = "2", tries = 200)
    void aStreamedReplySurvivesEachCodec(
            @ForAll("replies") ReplyContent said,
            @ForAll Dialect dialect,
            @ForAll @IntRange(min = 1, max = 9) int pieceLength) {
        List<SseEvent> events = said.encoded(dialect, true, pieceLength).endStream(USAGE, 2);
        ReplyScanner scanner = Protocol.of(dialect).watch(1);

        assertThat(ReplyContent.inStream(dialect, events)).isEqualTo(said);
        assertThat(events.stream().map(scanner::see).toList())
                .containsOnlyOnce(StreamEventKind.TERMINAL)
                .endsWith(StreamEventKind.TERMINAL);
        assertThat(scanner.reported()).contains(USAGE);
    }

    @Property(seed = "3", tries = 120)
    void aTranslatedStreamIsTheSameWhereverItsBytesAreSplit(
            @ForAll("replies") ReplyContent said, @ForAll("crossings") DialectPair pair, @ForAll Random random) {
        byte[] stream =
                joined(said.encoded(pair.to(), true, 8).endStream(USAGE, 2)).getBytes(UTF_8);
        List<SseEvent> unsplit = pair.streamed(stream);

        // A Gemini caller is shown thoughts only if it asks.
        assertThat(ReplyContent.inStream(pair.from(), unsplit))
                .isEqualTo(pair.from() == Dialect.GEMINI ? said.withoutThought() : said);
        assertThat(comparable(pair.streamed(
                        stream, random.ints(5, 0, stream.length).sorted().toArray())))
                .isEqualTo(comparable(unsplit));
        assertThat(comparable(
                        pair.streamed(stream, IntStream.range(0, stream.length).toArray())))
                .isEqualTo(comparable(unsplit));
    }

    @Provide
    Arbitrary<ReplyContent> replies() {
        return ConversationArbitraries.replies();
    }

    @Provide
    Arbitrary<DialectPair> crossings() {
        return Arbitraries.of(DialectPair.all());
    }

    /** Without the reply's own id and time. */
    private static String comparable(List<SseEvent> events) {
        return joined(events).replaceAll("[0-9a-f]{28}|\"created(_at)?\":\\d+", "");
    }

    private static String joined(List<SseEvent> events) {
        return events.stream().map(event -> new String(event.raw(), UTF_8)).collect(Collectors.joining());
    }
}
