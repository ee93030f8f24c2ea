package io.drover.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.ClientResponse;
import io.drover.testing.Gate;
import io.drover.testing.GatewayTest;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/**
 * Tests that a reply which would fill the heap is stopped by a limit, and that its memory is released for the next
 * call.
 */
class EndlessRepliesTest extends GatewayTest {
    private static final String LIMITS =
            "max-reply-size: 1MB\nmax-request-size: 1MB\nmax-bytes-in-flight: 1MB\nresilience: {attempts: 1, queue-timeout: 200ms}";
    private static final String LARGE_REPLY =
            Sample.CHAT.reply().replace("\"id\"", "\"padding\":\"" + "x".repeat(900_000) + "\",\"id\"");

    @Test
    void aWholeReplyThatInflatesWithoutEndIsCutOff() throws IOException {
        ScriptedProvider provider = serve("openai", LIMITS)
                .next(Script.status(200)
                        .header("content-encoding", "gzip")
                        .send(inflatingFrom("{\"id\":\""))
                        .stall());

        ClientResponse answer = client.chat("m");

        assertThat(answer.toString()).startsWith("502").contains("max-reply-size");
        assertThat(output.awaitCallLog(answer.header("x-drover-call-id"))
                        .get("output_tokens")
                        .asInt())
                .isEqualTo(32_768);
        await().until(provider.request(0)::closedByGateway);
    }

    @Test
    void anEventThatInflatesWithoutEndIsCutOff() throws IOException {
        ScriptedProvider provider = serve("openai", LIMITS)
                .next(Script.stream()
                        .header("content-encoding", "gzip")
                        .send(inflatingFrom("data: {\"id\":\""))
                        .stall());

        OpenStream stream = client.stream(Sample.CHAT, "m");

        assertThat(stream.status()).isEqualTo(502);
        assertThat(stream.readAll()).contains("max-reply-size");
        await().until(provider.request(0)::closedByGateway);
    }

    @Test
    void largeRepliesShareOneBoundAndSmallOnesPassIt() {
        Gate gate = new Gate();
        Script unfinished = Script.status(200).send(LARGE_REPLY).waitFor(gate);
        ScriptedProvider provider = serve("openai", LIMITS).next(unfinished);
        OpenStream first = client.open("/v1/chat/completions", Sample.CHAT.request("m", false));
        await().until(() -> drover.scrape().sum("drover_reply_bytes_in_flight") > 600_000);

        provider.next(Script.ok(LARGE_REPLY));
        assertThat(client.chat("m").toString()).startsWith("503").contains("max-bytes-in-flight");
        assertThat(client.chat("m").status()).isEqualTo(200);

        gate.open();
        assertThat(first.readAll()).isEqualTo(LARGE_REPLY);
        await().untilAsserted(() -> assertThat(drover.scrape().series("drover_reply_bytes_in_flight"))
                .containsExactly("drover_reply_bytes_in_flight 0.0"));
    }

    /** Returns an unfinished gzip stream that inflates to 64 MB of one letter. */
    private static byte[] inflatingFrom(String start) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(bytes, true)) {
            gzip.write(start.getBytes(UTF_8));
            byte[] megabyte = "x".repeat(1 << 20).getBytes(UTF_8);
            for (int i = 0; i < 64; i++) {
                gzip.write(megabyte);
            }
            gzip.flush();
            return bytes.toByteArray();
        }
    }
}
