package io.drover.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.drover.dialect.json.Json;
import io.drover.dialect.scan.PromptExcerptScanner;
import io.drover.dialect.scan.RequestScanner;
import io.drover.dialect.translation.EmbeddingsTranslation;
import java.lang.management.ManagementFactory;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The steps for which little or no heap is set aside must not take much, whatever a request holds. */
class LargeRequestsTest {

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
    void aLongPromptKeepsBothEndsWhereverItIsCut(String written) {
        String meant = Json.MAPPER.readValue('"' + written + '"', String.class);
        for (int shift = 0; shift < 6; shift++) {
            String edge = "x".repeat(shift);
            byte[] body = ("{\"input\":\"A" + edge + written.repeat(50_000) + edge + "Z\"}").getBytes(UTF_8);

            assertThat(PromptExcerptScanner.scan(body).latestText())
                    .startsWith("A" + edge + meant.repeat(1000))
                    .endsWith(meant.repeat(1000) + edge + "Z")
                    .hasSizeLessThan(40_000);
        }
    }

    @Test
    void ofVeryManyPartsTheFirstAndTheLastAreRead() {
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

    @Test
    void splitEmbeddingsDoNotEachHoldTheOtherMembers() {
        byte[] body = ("{\"user\":\"" + "u".repeat(500_000) + "\",\"input\":[" + "\"a\",".repeat(20_000) + "\"a\"]}")
                .getBytes(UTF_8);

        assertThat(allocatedBy(
                        () -> assertThat(EmbeddingsTranslation.split(body)).hasSize(201)))
                .isLessThan(50L * body.length);
    }

    /** The first run loads classes, so the second is the one that counts. */
    private static long allocatedBy(Runnable step) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        step.run();
        long before = threads.getCurrentThreadAllocatedBytes();
        step.run();
        return threads.getCurrentThreadAllocatedBytes() - before;
    }
}
