package io.drover.dialect.scan;

import static io.drover.testing.Allocations.allocatedBy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.dialect.Endpoint;
import io.drover.dialect.json.Json;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that scanning a request allocates little whatever the request holds, because no memory is reserved for a scan. */
class LargeRequestScanTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"model\":\"%s\"}",
                "{\"model\":\"m\",\"prompt_cache_key\":\"%s\"}",
                "{\"model\":\"m\",\"tools\":[{\"type\":\"%s\"}]}",
                "{\"model\":\"m\",\"messages\":[{\"signature\":\"%s\"}]}",
                "{\"model\":\"m\",\"messages\":[{\"role\":\"user\",\"content\":\"%s\"}]}"
            })
    void aLongStringIsScannedWithoutACopy(String shape) {
        byte[] body = shape.formatted("x".repeat(8_000_000)).getBytes(UTF_8);

        assertThat(allocatedBy(() -> {
                    RequestScanner.scan(Endpoint.CHAT, body);
                    PromptExcerptScanner.scan(body);
                }))
                .isLessThan(body.length / 4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"한", "😀", "\\u4f60", "\\\\u", "\\\""})
    void aLongPromptKeepsBothEndsWhereverItIsCut(String escaped) {
        String decoded = Json.MAPPER.readValue('"' + escaped + '"', String.class);
        for (int shift = 0; shift < 6; shift++) {
            String edge = "x".repeat(shift);
            byte[] body = ("{\"input\":\"A" + edge + escaped.repeat(50_000) + edge + "Z\"}").getBytes(UTF_8);

            assertThat(PromptExcerptScanner.scan(body).latestText())
                    .startsWith("A" + edge + decoded.repeat(1000))
                    .endsWith(decoded.repeat(1000) + edge + "Z")
                    .hasSizeLessThan(40_000);
        }
    }

    @Test
    void onlyTheFirstAndLastPartsOfAVeryLongTurnAreRead() {
        String body = IntStream.range(0, 1000)
                .mapToObj(i -> "{\"text\":\"" + i + "\"}")
                .collect(Collectors.joining(",", "{\"contents\":[{\"parts\":[", "]}]}"));

        assertThat(PromptExcerptScanner.scan(body.getBytes(UTF_8)).latestText().split("\n\n", -1))
                .startsWith("0", "1")
                .endsWith("998", "999")
                .hasSize(64);
    }

    @Test
    void aRepeatedToolTypeCostsNoMoreEachTime() {
        byte[] body = ("{\"model\":\"m\",\"tools\":[{" + "\"type\":\"a\",".repeat(20_000)
                        + "\"type\":\"web_search\"}]}")
                .getBytes(UTF_8);

        assertThat(allocatedBy(() -> assertThat(
                                RequestScanner.scan(Endpoint.CHAT, body).hasHostedTools())
                        .isTrue()))
                .isLessThan(100L * body.length);
    }

    @Test
    void hugeStreamOptionsAreRefused() {
        byte[] body = ("{\"model\":\"m\",\"stream\":true,\"stream_options\":{\"a\":[" + "{},".repeat(10_000) + "{}]}}")
                .getBytes(UTF_8);

        assertThatThrownBy(() -> RequestScanner.scan(Endpoint.CHAT, body)).hasMessageContaining("stream_options");
    }
}
