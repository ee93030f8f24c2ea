package io.drover.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.Sample;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests which web pages may call which routes, and what they may read of a reply. */
class CorsTest extends GatewayTest {

    private static final String ORIGIN = "https://notes.example";
    private static final String ALLOW_ORIGIN = "access-control-allow-origin";

    private final TestClient page = client.header("origin", ORIGIN);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/v1/chat/completions",
                "/messages",
                "/v1beta/models/m:generateContent",
                "/v1/models",
                "/v1/memories/a",
                "/v1/conversations/a/items",
                "/openai/responses/resp_1",
                "/model/m/converse",
                "/openai/deployments/m/embeddings"
            })
    void aPreflightOfACallersRoutePassesWithNoKey(String path) {
        ClientResponse answer = preflight(ORIGIN, path);

        assertThat(answer.status()).isEqualTo(200);
        assertThat(answer.header(ALLOW_ORIGIN)).isEqualTo("*");
        assertThat(answer.header("access-control-allow-headers")).contains("authorization", "x-stainless-os");
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "file://", "app://obsidian.md", "vscode-webview://1a2b"})
    void editorsAndLocalFilesHaveOriginsToo(String origin) {
        assertThat(preflight(origin, "/v1/responses").header(ALLOW_ORIGIN)).isEqualTo("*");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/admin/keys", "/ui", "/ui/index.html", "/openapi.json"})
    void theAdminApiAndTheDashboardAllowNoOrigin(String path) {
        assertThat(preflight(ORIGIN, path).header(ALLOW_ORIGIN)).isNull();
        assertThat(admin.header("origin", ORIGIN).get(path).header(ALLOW_ORIGIN))
                .isNull();
    }

    @Test
    void repliesStreamsAndErrorsCanBeRead() {
        serve("anthropic");

        ClientResponse whole = page.chat("m");
        String exposed = whole.header("access-control-expose-headers");
        assertThat(whole.response().headers().map().keySet())
                .filteredOn(name -> name.startsWith("x-drover-"))
                .isNotEmpty()
                .allSatisfy(name -> assertThat(exposed).contains(name, "retry-after"));
        assertThat(List.of(
                        page.post("/v1/chat/completions", Sample.CHAT.request("m", true)),
                        page.chat("unknown"),
                        page.key("wrong").get("/v1/models")))
                .allSatisfy(answer -> {
                    assertThat(answer.header(ALLOW_ORIGIN)).isEqualTo("*");
                    assertThat(answer.header("access-control-expose-headers")).isEqualTo(exposed);
                });
    }

    @Test
    void aListOfOriginsShutsOutOtherPagesOnly() {
        ScriptedProvider provider = serve("openai", "cors: {allowed-origins: ['HTTPS://Notes.example/']}");
        TestClient other = client.header("origin", "https://other.example");

        assertThat(preflight("https://other.example", "/v1/responses").status()).isEqualTo(403);
        assertThat(other.chat("m").status()).isEqualTo(403);
        assertThat(provider.requests()).isEmpty();
        assertThat(page.chat("m").header(ALLOW_ORIGIN)).isEqualTo(ORIGIN);
        assertThat(other.header("sec-fetch-site", "same-origin").chat("m").status())
                .isEqualTo(200);
        assertThat(client.chat("m").status()).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "notes.example", "'https://a.example/app'", "'https://*.example'", "'https://a.example:443'"
            })
    void aListThatCouldNeverMatchIsAFault(String origins) {
        assertThat(drover.reload("cors: {allowed-origins: [" + origins + "]}").error())
                .contains("cors.allowed-origins");
    }

    private ClientResponse preflight(String origin, String path) {
        return drover.anonymous()
                .header("origin", origin)
                .header("access-control-request-method", "POST")
                .header("access-control-request-headers", "authorization,x-stainless-os")
                .send("OPTIONS", path, BodyPublishers.noBody());
    }
}
