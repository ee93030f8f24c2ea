package io.drover.gateway.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.LoopbackServer;
import io.drover.testing.OpenStream;
import io.drover.testing.RunningDrover;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Tests which replies are cached, and how they are replayed. */
class CacheTest extends GatewayTest {

    private static final String ON = "cache: {enabled: true}";

    @ParameterizedTest
    @EnumSource
    void repliesAndStreamsAreReplayedByteForByte(Sample dialect) {
        ScriptedProvider provider = serve(dialect.providerType(), ON);

        for (String expected : List.of("miss", "hit")) {
            ClientResponse whole = client.call(dialect, "m");
            OpenStream stream = client.stream(dialect, "m");

            assertThat(whole.body()).isEqualTo(dialect.reply());
            assertThat(stream.readAll()).isEqualTo(dialect.stream());
            assertThat(whole.header("x-drover-cache")).isEqualTo(expected);
            assertThat(stream.header("x-drover-cache")).isEqualTo(expected);
            assertThat(stream.header("x-drover-model")).isEqualTo("m");
        }
        assertThat(provider.requests()).hasSize(2);
    }

    @ParameterizedTest
    @EnumSource
    void aTranslatedStreamIsReplayedAsItsCallerGotIt(Sample dialect) {
        ScriptedProvider provider = serve(dialect == Sample.GEMINI ? "anthropic" : "gemini", ON);

        String first = client.stream(dialect, "m").readAll();

        assertThat(client.stream(dialect, "m").readAll()).isEqualTo(first).contains("wörld");
        assertThat(provider.requests()).hasSize(1);
    }

    @Test
    void anotherKeyBodyOrTellingHeaderMisses() {
        ScriptedProvider provider = serve("openai", ON);

        client.chat("m");
        admin.chat("m");
        client.header("openai-beta", "x").chat("m");
        client.post("/v1/chat/completions", Sample.CHAT.request("m", false).replace("hello", "hullo"));

        assertThat(provider.requests()).hasSize(4);
    }

    @Test
    void aCallThatBeganBeforeAReloadLeavesNoReplyForLaterOnes() throws IOException {
        serve("openai", ON);
        byte[] body = Sample.CHAT.request("m", false).getBytes(UTF_8);
        String head =
                "POST /v1/chat/completions HTTP/1.1\r\nhost: drover\r\nx-api-key: %s\r\ncontent-length: %d\r\n\r\n"
                        .formatted(RunningDrover.CLIENT_KEY, body.length);

        try (Socket early = new Socket(InetAddress.getLoopbackAddress(), drover.port())) {
            early.setSoTimeout(10_000);
            early.getOutputStream().write(head.getBytes(UTF_8));
            early.getOutputStream().write(body, 0, 1);
            await().until(() -> drover.scrape().sum("drover_request_bytes_in_flight") == 1);
            serve("openai", ON, "retention: 30d");
            early.getOutputStream().write(body, 1, body.length - 1);
            assertThat(LoopbackServer.readHead(early.getInputStream()).get(0)).contains("200");
        }

        assertThat(outcome(client)).isEqualTo("miss");
    }

    @Test
    void aCallerOptsInOrOut() {
        serve("openai");
        TestClient in = client.header("x-drover-cache", "on");
        assertThat(Stream.of(client, in, in, client).map(CacheTest::outcome))
                .containsExactly("none", "miss", "hit", "none");

        serve("openai", ON);
        assertThat(Stream.of(client, client.header("x-drover-cache", "off"), client)
                        .map(CacheTest::outcome))
                .containsExactly("miss", "none", "hit");
    }

    @Test
    void errorsAndBrokenStreamsAreNotCached() {
        serve("openai", ON)
                .next(
                        Script.status(400, "{}"),
                        Script.stream(Sample.CHAT.opening()).cut());

        assertThat(client.chat("m").status()).isEqualTo(400);
        assertThat(client.stream(Sample.CHAT, "m").readAll()).contains("error");

        assertThat(client.chat("m").status()).isEqualTo(200);
        assertThat(client.stream(Sample.CHAT, "m").readAll()).isEqualTo(Sample.CHAT.stream());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        CHAT      | "stop"               | "length"
        CHAT      | "stop"               | "content_filter"
        RESPONSES | "status":"completed" | "status":"incomplete","incomplete_details":{"reason":"max_output_tokens"}
        MESSAGES  | end_turn             | max_tokens
        GEMINI    | STOP                 | MAX_TOKENS
        """)
    void aReplyThatWasCutShortIsNotCached(Sample dialect, String complete, String cut) {
        serve(dialect.providerType(), ON)
                .next(
                        Script.ok(dialect.reply().replace(complete, cut)),
                        Script.stream(dialect.stream()
                                .replace(complete, cut)
                                .replace("response.completed", "response.incomplete")));

        assertThat(client.call(dialect, "m").body()).contains(cut);
        assertThat(client.stream(dialect, "m").readAll()).contains(cut);

        assertThat(client.call(dialect, "m").body()).isEqualTo(dialect.reply());
        assertThat(client.stream(dialect, "m").readAll()).isEqualTo(dialect.stream());
    }

    @ParameterizedTest
    @EnumSource
    void aReplyWithNothingInItIsNotCached(Sample dialect) {
        serve(dialect.providerType(), ON)
                .next(
                        Script.ok(dialect.reply().replaceAll("Hello|wörld", "")),
                        Script.stream(dialect.stream().replaceAll("Hello|wörld", "")));

        assertThat(client.call(dialect, "m").body()).doesNotContain("Hello");
        assertThat(client.stream(dialect, "m").readAll()).doesNotContain("Hello");

        assertThat(client.call(dialect, "m").body()).isEqualTo(dialect.reply());
        assertThat(client.stream(dialect, "m").readAll()).isEqualTo(dialect.stream());
    }

    @Test
    void aReplyAboveAnEighthOfTheCacheIsDeliveredAndNotCached() {
        ScriptedProvider provider = serve("openai", "cache: {enabled: true, max-size: 16KB}");
        String reply = Sample.CHAT.reply().replace("Hello", "x".repeat(3000));
        String stream = Sample.CHAT.stream().replace("Hello", "x".repeat(3000));

        for (int round = 0; round < 2; round++) {
            provider.next(Script.ok(reply), Script.stream(stream));
            assertThat(client.chat("m").body()).isEqualTo(reply);
            assertThat(client.stream(Sample.CHAT, "m").readAll()).isEqualTo(stream);
        }
        assertThat(provider.requests()).hasSize(4);
    }

    @Test
    void onlyTheAdminClearsIt() {
        serve("openai", ON);
        client.chat("m");

        assertThat(client.send("DELETE", "/admin/cache", BodyPublishers.noBody())
                        .status())
                .isEqualTo(403);
        assertThat(admin.send("DELETE", "/admin/cache", BodyPublishers.noBody()).body())
                .isEqualTo("{\"removed\":1}");
        assertThat(outcome(client)).isEqualTo("miss");
    }

    @Test
    void aHitIsFreeAndOnRecord() {
        serve("openai", ON);
        client.chat("m");

        ClientResponse hit = client.chat("m");

        assertThat(hit.header("x-drover-cost-usd")).isEqualTo("0");
        JsonNode row = await().until(
                        () -> admin.get("/admin/calls/" + hit.header("x-drover-call-id")),
                        found -> found.status() == 200)
                .json();
        assertThat(row.toString())
                .contains(
                        "\"model\":\"m\"",
                        "\"cache\":\"hit\"",
                        "\"input_tokens\":0,",
                        "\"cost_usd\":0,",
                        "\"attempts\":[]");
    }

    private static String outcome(TestClient caller) {
        return requireNonNullElse(caller.chat("m").header("x-drover-cache"), "none");
    }
}
