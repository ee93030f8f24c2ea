package io.drover.dialect.sse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests how a byte stream is split into server-sent events. */
class SseReaderTest {
    private record Event(String name, String data, String raw) {}

    @Property(seed = "1", tries = 300)
    void eventsAreTheSameAtEverySplit(@ForAll("anyStream") String stream) {
        byte[] bytes = stream.getBytes(UTF_8);
        List<Event> whole = read(bytes);

        for (int at = 0; at <= bytes.length; at++) {
            assertThat(read(bytes, at)).isEqualTo(whole);
        }
        assertThat(read(bytes, IntStream.range(0, bytes.length).toArray())).isEqualTo(whole);
        assertThat(whole.stream().map(Event::raw).collect(Collectors.joining())).startsWith(stream);
    }

    @Provide
    Arbitrary<String> anyStream() {
        return Arbitraries.of("data:", "data: ", "event: ", ":", "\n", "\n\n", "\r", "\r\n", "\uFEFF", "{", "é語", "x")
                .list()
                .ofMaxSize(20)
                .map(parts -> String.join("", parts));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void namesAndDataAreReadWithAnyLineEnd(String lineEnd) {
        String stream =
                "\uFEFFevent: a\ndata:1\nid: 7\ndata:  2\n\n: comment\n\ndata: unfinished".replace("\n", lineEnd);

        assertThat(read(stream.getBytes(UTF_8)))
                .map(event -> event.name() + "=" + event.data())
                .containsExactly("a=1\n 2", "=", "=unfinished");
    }

    @Test
    void theLimitIsOnOneEventAndNotOnTheStream() {
        SseReader reader = new SseReader(16);

        assertThat(reader.read("data: 1\n\n".repeat(10).getBytes(UTF_8))).hasSize(10);
        assertThatThrownBy(() -> reader.read("data: with no end in sight".getBytes(UTF_8)))
                .hasMessageContaining("max-reply-size");
    }

    private static List<Event> read(byte[] bytes, int... splits) {
        SseReader reader = new SseReader(1000);
        List<SseEvent> events = new ArrayList<>();
        int from = 0;
        for (int to : splits) {
            events.addAll(reader.read(Arrays.copyOfRange(bytes, from, to)));
            from = to;
        }
        events.addAll(reader.read(Arrays.copyOfRange(bytes, from, bytes.length)));
        events.addAll(reader.finish());
        return events.stream()
                .map(event -> new Event(event.name(), event.data(), new String(event.raw(), UTF_8)))
                .toList();
    }
}
