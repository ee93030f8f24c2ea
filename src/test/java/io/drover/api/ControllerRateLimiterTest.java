package io.drover.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.IssuedKey;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.TestClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Tests that a key's limits apply to the routes that call no model. */
class ControllerRateLimiterTest extends GatewayTest {
    private static final String MESSAGES = "{'messages':[{'role':'user','content':'Hello'}]}";
    static final List<String> ROUTES = List.of(
            "GET /v1/memories", "GET /v1/memories/a", "PUT /v1/memories/a", "DELETE /v1/memories/a", "POST /v1/route");

    @ParameterizedTest
    @FieldSource("ROUTES")
    void aRequestUsesTheSameRateAsACall(String route) {
        serve("openai");
        TestClient key = drover.issueKey("'name': 'paced', 'rpm': 1").client();

        assertThat(send(key, route).status()).isIn(200, 201, 404);

        ClientResponse refused = send(key, route);
        assertThat(refused.toString()).startsWith("429").contains("1 requests per minute");
        assertThat(refused.header("retry-after")).isNotNull();
        assertThat(key.chat("m").status()).isEqualTo(429);
    }

    @ParameterizedTest
    @FieldSource("ROUTES")
    void aRequestNeedsASlotOfTheTeamAndReleasesIt(String route) {
        serve("openai", "teams: [{name: one-at-a-time, max-concurrent: 1}]")
                .next(Script.stream(Sample.CHAT.opening()).stall());
        TestClient key =
                drover.issueKey("'name': 'member', 'team': 'one-at-a-time'").client();
        await().until(() -> send(key, route).status() != 429);

        try (OpenStream open = key.stream(Sample.CHAT, "m")) {
            assertThat(open.status()).isEqualTo(200);
            assertThat(send(key, route).toString()).startsWith("429").contains("The team one-at-a-time");
        }

        await().until(() -> send(key, route).status() != 429);
        assertThat(send(key, route).status()).isIn(200, 404);
    }

    @Test
    void anUploadHoldsItsSlotUntilItsSenderHangsUp() throws IOException {
        IssuedKey key = drover.issueKey("'name': 'uploader', 'max_concurrent': 1");

        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), drover.port())) {
            socket.getOutputStream()
                    .write("PUT /v1/memories/a HTTP/1.1\r\nhost: x\r\nx-api-key: %s\r\ncontent-length: 99\r\n\r\n{"
                            .formatted(key.secret())
                            .getBytes(StandardCharsets.UTF_8));
            await().until(() -> key.client().get("/v1/memories").status() == 429);
        }

        await().until(() -> key.client().get("/v1/memories").status() == 200);
    }

    @Test
    void askingAboutTheKeyOrTheModelsUsesNoRateAndWorksWithoutAny() {
        serve("openai");
        TestClient key = drover.issueKey("'name': 'polling', 'rpm': 1").client();
        List<String> polled = List.of("/v1/me", "/v1/models", "/v1/models/m", "/v1beta/models");

        assertThat(polled).allMatch(path -> key.get(path).status() == 200);
        assertThat(key.chat("m").status()).isEqualTo(200);
        assertThat(polled).allMatch(path -> key.get(path).status() == 200);
    }

    @Test
    void aSpentKeyStoresNoMoreButReadsAndDeletesWhatItHas() {
        serve("openai");
        TestClient key = drover.issueKey("'name': 'spent', 'budget': {'usd': 0.00001, 'period': 'total'}")
                .client();
        assertThat(send(key, "PUT /v1/memories/a").status()).isEqualTo(201);
        drover.awaitRecord(key.chat("m"));

        assertThat(send(key, "PUT /v1/memories/b").toString()).startsWith("402").contains("The key spent");

        assertThat(key.get("/v1/memories").rows("id")).containsExactly("a");
        assertThat(key.get("/v1/memories/a").body()).contains("Hello");
        assertThat(send(key, "DELETE /v1/memories/a").status()).isEqualTo(204);
    }

    private static ClientResponse send(TestClient key, String route) {
        String[] methodAndPath = route.split(" ", 2);
        return key.send(methodAndPath[0], methodAndPath[1], route.startsWith("P") ? MESSAGES : "");
    }
}
