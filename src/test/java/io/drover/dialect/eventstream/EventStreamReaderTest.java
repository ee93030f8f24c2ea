package io.drover.dialect.eventstream;

import static io.drover.testing.EventStreamFrames.chunk;
import static io.drover.testing.EventStreamFrames.event;
import static io.drover.testing.EventStreamFrames.exception;
import static io.drover.testing.EventStreamFrames.frame;
import static io.drover.testing.EventStreamFrames.headers;
import static io.drover.testing.EventStreamFrames.prelude;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.common.CallFailure;
import io.drover.dialect.sse.SseEvent;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

/** Tests how AWS's event stream is split into frames, and which events the frames become. */
class EventStreamReaderTest {
    private static final byte[] KNOWN_FRAME =
            HexFormat.of().parseHex("00000026000000143179d1b00b3a6576656e742d747970650700056368756e6b7b7d9bf70107");

    @Test
    void aFrameThatAwsWroteIsRead() {
        assertThat(new FrameReader(1000).read(KNOWN_FRAME)).singleElement().satisfies(frame -> {
            assertThat(frame.headers()).isEqualTo(Map.of(":event-type", "chunk"));
            assertThat(UTF_8.decode(frame.payload()).toString()).isEqualTo("{}");
        });
        assertThat(frame(headers(":event-type", "chunk"), "{}")).isEqualTo(KNOWN_FRAME);
    }

    @Property(seed = "1", tries = 100)
    void eventsAreTheSameAtEverySplit(@ForAll("anyFrames") List<byte[]> frames) {
        byte[] bytes = join(frames);
        List<String> whole = read(bytes);

        assertThat(whole).hasSameSizeAs(frames);
        for (int at = 0; at <= bytes.length; at++) {
            assertThat(read(bytes, at)).isEqualTo(whole);
        }
        assertThat(read(bytes, IntStream.range(0, bytes.length).toArray())).isEqualTo(whole);
    }

    @Provide
    Arbitrary<List<byte[]>> anyFrames() {
        return Arbitraries.strings()
                .withChars("aé語 ")
                .ofMaxLength(40)
                .flatMap(text -> Arbitraries.of(
                        chunk("{\"type\":\"delta\",\"text\":\"" + text + "\"}"),
                        event("contentBlockDelta", "{\"text\":\"" + text + "\"}"),
                        exception("throttlingException", text),
                        frame(new byte[0], "")))
                .list()
                .ofMaxSize(4);
    }

    @Test
    void eachKindOfFrameBecomesOneServerSentEvent() {
        byte[] stream = join(List.of(
                chunk("{\"delta\":{\"type\":\"inner\"},\r\n\"type\":\"message_delta\"}"),
                chunk("{\"type\":\"two\\nlines\"}"),
                event("messageStop", "{\"stopReason\":\n\"end_turn\"}"),
                exception("throttlingException", "Slow down."),
                frame(
                        headers(":message-type", "error", ":error-code", "InternalFailure", ":error-message", "No."),
                        "")));

        assertThat(read(stream))
                .containsExactly(
                        "event: message_delta\ndata: {\"delta\":{\"type\":\"inner\"},  \"type\":\"message_delta\"}\n\n",
                        "data: {\"type\":\"two\\nlines\"}\n\n",
                        "event: messageStop\ndata: {\"messageStop\":{\"stopReason\": \"end_turn\"}}\n\n",
                        "event: error\ndata: {\"type\":\"throttlingException\",\"message\":\"Slow down.\"}\n\n",
                        "event: error\ndata: {\"type\":\"InternalFailure\",\"message\":\"No.\"}\n\n");
    }

    @Test
    void headersOfOtherTypesAreSkipped() {
        String others = "016100" + "016101" + "01610207" + "0161030707" + "016104" + "07".repeat(4) + "016105"
                + "07".repeat(8) + "01610600020707" + "016108" + "07".repeat(8) + "016109" + "07".repeat(16);
        byte[] headers = join(List.of(HexFormat.of().parseHex(others), headers(":event-type", "metadata")));

        assertThat(read(frame(headers, "{}"))).containsExactly("event: metadata\ndata: {\"metadata\":{}}\n\n");
    }

    @Test
    void aChangeToAnyByteIsNoticed() {
        for (int at = 0; at < KNOWN_FRAME.length; at++) {
            byte[] changed = KNOWN_FRAME.clone();
            changed[at] ^= 1;
            assertRefused(changed, "a wrong checksum");
        }
    }

    @Test
    void aFrameWithRightChecksumsMayStillBeMalformed() {
        assertRefused(prelude(12, 0), "impossible lengths");
        assertRefused(prelude(100, -1), "impossible lengths");
        assertRefused(frame(new byte[] {1, 'a', 7, 0, 9, 'x'}, "long enough"), "cut short");
        assertRefused(frame(new byte[] {1, 'a', 10}, ""), "unknown type");
        assertRefused(event("chunk", "{\"bytes\":\"?\"}"), "not base64");
        assertRefused(event("chunk", "not JSON"), "holds no event");
    }

    @Test
    void theLimitIsOnOneFrameAndAppliesAtItsPrelude() {
        assertThat(read(join(IntStream.range(0, 50).mapToObj(i -> chunk("{}")).toList())))
                .hasSize(50);
        assertRefused(prelude(1001, 0), "max-reply-size");
        assertRefused(prelude(-1, 0), "max-reply-size");
    }

    @Test
    void partOfAFrameIsNoEvent() {
        byte[] frame = chunk("{}");

        assertThat(read(Arrays.copyOf(frame, frame.length - 1))).isEmpty();
    }

    private static void assertRefused(byte[] bytes, String reason) {
        assertThatThrownBy(() -> read(bytes)).isInstanceOf(CallFailure.class).hasMessageContaining(reason);
    }

    private static byte[] join(List<byte[]> pieces) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        pieces.forEach(joined::writeBytes);
        return joined.toByteArray();
    }

    private static List<String> read(byte[] bytes, int... splits) {
        EventStreamReader reader = new EventStreamReader(1000);
        List<SseEvent> events = new ArrayList<>();
        int from = 0;
        for (int to : splits) {
            events.addAll(reader.read(Arrays.copyOfRange(bytes, from, to)));
            from = to;
        }
        events.addAll(reader.read(Arrays.copyOfRange(bytes, from, bytes.length)));
        events.addAll(reader.finish());
        return events.stream().map(event -> new String(event.raw(), UTF_8)).toList();
    }
}
