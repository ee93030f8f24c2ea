package io.drover.gateway;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.LoopbackServer;
import io.drover.testing.RunningDrover;
import io.drover.testing.Sample;
import io.drover.testing.ScriptedProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests request bodies that are malformed, too large or too slow, and that every body's memory is released. */
class RequestBodyTest extends GatewayTest {
    private static final String CHAT = "/v1/chat/completions";

    @AfterEach
    void everyBodyIsReleased() {
        awaitNoBytesInFlight();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                             | must be a JSON object
            [1]                            | must be a JSON object
            {"model":"m",                  | not valid JSON
            {"model":"m"} {}               | more text after
            {"messages":[]}                | names no model
            {"model":7}                    | must be a string
            {"model":"m","model":"other"}  | given once
            {"model":"m","Model":"other"}  | lower case
            {"model":"m","stream":"true"}  | true or false
            """)
    void aMalformedBodyIsRefusedAndNeverSent(String body, String words) {
        ScriptedProvider provider = serve("openai");

        ClientResponse answer = client.post(CHAT, body);

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.error()).contains(words);
        assertThat(provider.requests()).isEmpty();
    }

    @Test
    void deepNestingIsRefused() {
        ClientResponse answer = client.post(CHAT, "{\"model\":\"m\",\"messages\":" + "[".repeat(100_000));

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.error()).contains("nested more than");
    }

    @Test
    void aByteOrderMarkIsLeftOut() {
        ScriptedProvider provider = serve("openai");

        client.post(CHAT, "\uFEFF" + Sample.CHAT.request("m", false));

        assertThat(provider.onlyRequest().body()).isEqualTo(Sample.CHAT.request("upstream", false));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theLargestBodyPassesAndOneByteMoreIsRefused(boolean lengthDeclared) {
        serve("openai", "max-request-size: 64KB");
        IntFunction<ClientResponse> post = size -> {
            var body = BodyPublishers.ofString(String.format("%-" + size + "s", Sample.CHAT.request("m", false)));
            return client.send("POST", CHAT, lengthDeclared ? body : BodyPublishers.fromPublisher(body));
        };

        assertThat(post.apply(65_536).status()).isEqualTo(200);
        assertThat(post.apply(65_537).toString()).startsWith("413").contains("max-request-size");
    }

    @Test
    void aCallerWhoSendsAllOfAHugeBodyBeforeReadingStillGetsThe413() {
        serve("openai", "max-request-size: 64KB");

        assertThat(client.post(CHAT, " ".repeat(8_000_000)).status()).isEqualTo(413);
    }

    @Test
    void aBodyThatStopsComingIsGivenUp() throws IOException {
        serve("openai", "upload-timeout: 50ms");

        try (Socket caller = beginUpload(100)) {
            assertThat(LoopbackServer.readHead(caller.getInputStream()).get(0)).contains("408");
        }
    }

    @Test
    void bodiesInFlightAreBoundedTogether() throws IOException {
        serve("openai", "max-request-size: 1KB", "max-bytes-in-flight: 1KB", "resilience: {queue-timeout: 50ms}");
        String large = String.format("%-500s", Sample.CHAT.request("m", false));
        Socket slow = beginUpload(1000);
        slow.getOutputStream().write(new byte[998]);
        await().until(() -> drover.scrape().sum("drover_request_bytes_in_flight") == 999);

        assertThat(client.post(CHAT, large).toString()).startsWith("503").contains("max-bytes-in-flight");

        slow.close();
        await().until(() -> client.post(CHAT, large).status() == 200);
    }

    @Test
    void aCallerWhoExpects100ContinueIsToldToGoOn() throws IOException {
        try (Socket caller = beginUpload(100, "expect: 100-continue\r\n")) {
            assertThat(LoopbackServer.readHead(caller.getInputStream()).get(0)).contains("100 Continue");
        }
    }

    private Socket beginUpload(int length, String... moreHeaders) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), drover.port());
        socket.setSoTimeout(10_000);
        String head = "POST %s HTTP/1.1\r\nhost: drover\r\nx-api-key: %s\r\ncontent-length: %d\r\n%s\r\n{"
                .formatted(CHAT, RunningDrover.CLIENT_KEY, length, String.join("", moreHeaders));
        socket.getOutputStream().write(head.getBytes(US_ASCII));
        return socket;
    }
}
