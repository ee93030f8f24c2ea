package io.drover.gateway;

import static io.drover.testing.RunningDrover.CLIENT_KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.dialect.json.Json;
import io.drover.testing.Gate;
import io.drover.testing.GatewayTest;
import io.drover.testing.IssuedKey;
import io.drover.testing.OpenStream;
import io.drover.testing.RawCaller;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Tests that a reply counts against its key's memory for as long as Drover holds it, and that Drover holds as little as
 * it can.
 */
class SharedRepliesTest extends GatewayTest {
    private static final String CHAT = "/v1/chat/completions";
    private static final String SMALL_CALL = Sample.CHAT.request("m", false);
    private static final int MB = 1024 * 1024;

    /** This text hardly compresses, and has an emoji across every position at which stored text might be split. */
    private static final String TEXT = new Random(7)
            .ints(256 * 1024, 'a', 'z' + 1)
            .mapToObj(letter -> letter == 'q' ? "😀" : Character.toString(letter))
            .collect(Collectors.joining());

    @AfterEach
    void everyReplyIsLetGo() {
        await().untilAsserted(() -> assertThat(held()).isZero());
    }

    /** Gemini's citations count bytes, so its stream keeps one bit for each byte of a text that is not all ASCII. */
    @ParameterizedTest
    @CsvSource({"MESSAGES, 😀, 0", "GEMINI, q, 0", "GEMINI, 😀, 65536"})
    void aTranslatedStreamKeepsNoTextThatItsDialectNeverRepeats(Sample caller, String character, int heldBytes) {
        serve("openai-compatible")
                .next(Script.stream(delta(TEXT.replace("😀", character)), delta("the end"))
                        .stall());

        try (OpenStream stream = client.stream(caller, "m")) {
            stream.readUntil("the end");

            await().untilAsserted(() -> assertThat(held()).isEqualTo(heldBytes));
        }
    }

    @Test
    void aResponsesStreamIsChargedForItsCompressedTextAndRepeatsItExactly() {
        Gate gate = new Gate();
        serve("openai-compatible")
                .next(Script.stream(delta(TEXT), delta("the end")).waitFor(gate).send(Sample.CHAT.rest()));
        OpenStream stream = client.stream(Sample.RESPONSES, "m");
        stream.readUntil("the end");
        await().untilAsserted(() -> assertThat(held()).isBetween(100_000.0, 256_000.0));

        gate.open();

        String last = stream.readAll()
                .lines()
                .filter(line -> line.startsWith("data:"))
                .reduce("", (a, b) -> b);
        assertThat(Json.MAPPER
                        .readTree(last.substring("data:".length()))
                        .at("/response/output/0/content/0/text")
                        .asString())
                .startsWith(TEXT + "the end");
    }

    @ParameterizedTest
    @ValueSource(strings = {"x-drover-memory", "x-drover-cache"})
    void aCopyOfAStreamIsChargedWhileItIsHeld(String header) {
        serve("openai").next(Script.stream(delta(TEXT), delta("the end")).stall());

        try (OpenStream stream = client.header(header, "on").stream(Sample.CHAT, "m")) {
            stream.readUntil("the end");
            await().untilAsserted(() -> assertThat(held()).isBetween(100_000.0, 320_000.0));
        }
    }

    @Test
    void aReplyUnder256KbIsChargedToo() {
        serve("openai").next(Script.status(200).send(replyOf(200_000)).stall());

        try (OpenStream unused = client.open(CHAT, SMALL_CALL)) {
            await().untilAsserted(() -> assertThat(held()).isGreaterThan(190_000));
        }
    }

    @Test
    void repliesThatDoNotFitTogetherWaitAndAreAllDelivered() {
        String reply = replyOf(700_000);
        Gate gate = new Gate();
        ScriptedProvider provider = serve(
                        "openai", "max-reply-size: 4MB", "max-request-size: 1MB", "max-bytes-in-flight: 1MB")
                .always(Script.status(200).waitFor(gate).send(reply));

        List<OpenStream> calls =
                Stream.generate(() -> client.open(CHAT, SMALL_CALL)).limit(16).toList();
        provider.request(15);
        gate.open();

        assertThat(calls).allMatch(call -> call.readAll().equals(reply));
    }

    @Test
    void aKeyThatReadsNoRepliesIsRefusedBeforeItPaysAndLeavesMemoryForOthers() throws IOException {
        ScriptedProvider provider = serve(
                        "openai",
                        "max-reply-size: 16MB\nmax-request-size: 1MB\nmax-bytes-in-flight: 1MB",
                        "resilience: {queue-timeout: 200ms}")
                .next(Script.ok(replyOf(16 * MB - 10_000)), Script.ok(replyOf(MB)));
        IssuedKey deaf = drover.issueKey("'name': 'deaf-" + UUID.randomUUID() + "'");

        try (RawCaller unread = RawCaller.post(drover, deaf.secret(), CHAT, SMALL_CALL)) {
            assertThat(unread.status()).isEqualTo(200);

            assertThat(deaf.client().chat("m").status()).isEqualTo(503);
            assertThat(provider.requests()).hasSize(1);
            assertThat(client.chat("m").body()).hasSizeGreaterThan(MB);
        }
    }

    @Test
    void anEndingThatIsNotReadStaysChargedUntilItsCallerIsCutOff() throws IOException {
        serve("openai", "resilience: {idle-timeout: 2s}")
                .next(Script.stream(
                        delta("Hello"),
                        delta("").replace("null", "\"stop\",\"padding\":\"" + "x".repeat(8 * MB) + "\""),
                        "data: [DONE]\n\n"));

        try (RawCaller unused = RawCaller.post(drover, CLIENT_KEY, CHAT, Sample.CHAT.request("m", true))) {
            awaitMetricIncrease(1, "drover_calls_total");
            assertThat(held()).isGreaterThan(8 * MB);
            await().until(() -> held() == 0);
        }
    }

    @Test
    void aBatchSendsEachResultWithoutWaitingForTheLast() {
        serve("openai").next(Script.ok(replyOf(300_000)), Script.status(200).stall());

        try (OpenStream batch = client.open("/v1/batch", batchOf("sequential", 2))) {
            assertThat(batch.readUntil("latency_ms")).hasSizeGreaterThan(300_000);
            await().untilAsserted(() -> assertThat(held()).isZero());
        }
    }

    @Test
    void aBatchWhoseCallerIsNotReadingStopsBuyingResults() throws IOException {
        ScriptedProvider provider =
                serve("openai", "resilience: {idle-timeout: 2s}").always(Script.ok(replyOf(MB)));

        try (RawCaller unused = RawCaller.post(drover, CLIENT_KEY, "/v1/batch", batchOf("parallel", 60))) {
            await().until(() -> held() >= 4 * MB);
            await().until(() -> held() == 0);
            assertThat(provider.requests()).hasSizeLessThan(20);
        }
    }

    private double held() {
        return drover.scrape().sum("drover_reply_bytes_in_flight");
    }

    private static String delta(String text) {
        return "data: {\"choices\":[{\"index\":0,\"delta\":{\"content\":\"" + text
                + "\"},\"finish_reason\":null}]}\n\n";
    }

    private static String replyOf(int size) {
        return Sample.CHAT.reply().replace("Hello", "x".repeat(size));
    }

    private static String batchOf(String strategy, int count) {
        return "{\"strategy\":\"%s\",\"requests\":[%s]}"
                .formatted(strategy, String.join(",", Collections.nCopies(count, SMALL_CALL)));
    }
}
