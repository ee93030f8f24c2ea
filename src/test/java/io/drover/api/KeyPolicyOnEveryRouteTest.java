package io.drover.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.testing.GatewayTest;
import io.drover.testing.TestClient;
import io.drover.testing.TestSocket;
import java.net.http.WebSocketHandshakeException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that a key's models and addresses hold on the routes that name the model in the path, or that rewrite the call. */
class KeyPolicyOnEveryRouteTest extends GatewayTest {

    @BeforeEach
    void configureTwoKeys() {
        configure("""
                providers: [{name: a, type: openai, base-url: <a>, api-keys: [k]}]
                models: [{name: m, deployments: [{provider: a}]}, {name: allowed, deployments: [{provider: a}]}]
                keys:
                  - {name: narrow, secret: narrow-client-secret, models: [allowed]}
                  - {name: remote, secret: remote-client-secret, allowed-ips: [192.0.2.7/32]}
                """);
    }

    @AfterEach
    void nothingReachedTheProvider() {
        assertThat(provider("a").requests()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /openai/deployments/m/chat/completions | {'model':'allowed','messages':[]}
            /openai/deployments/%6D/responses      | {'model':'allowed','input':'Hi'}
            /model/m/converse                      | {'messages':[]}
            /model/m/invoke                        | {'model':'allowed','anthropic_version':'v','messages':[]}
            /v1/responses/compact                  | {'model':'m','input':'Hi'}
            /v1/chat/completions                   | {'model':'m','input':'Hi'}
            """)
    void aCallIsRefused(String path, String body) {
        String json = body.replace('\'', '"');

        assertThat(clientOf("narrow").post(path, json).status()).isEqualTo(403);
        assertThat(clientOf("remote").post(path, json).toString())
                .startsWith("403")
                .contains("from the address");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/v1/responses", "/openai/deployments/m/responses"})
    void aSocketOrItsTurnIsRefused(String path) {
        try (TestSocket socket = new TestSocket(drover, path, "narrow-client-secret")) {
            assertThat(socket.create("'input':'Hi'").ending().path("status").asInt())
                    .isEqualTo(403);
        }
        assertThatThrownBy(() -> new TestSocket(drover, path, "remote-client-secret"))
                .cause()
                .isInstanceOfSatisfying(
                        WebSocketHandshakeException.class,
                        refusal ->
                                assertThat(refusal.getResponse().statusCode()).isEqualTo(403));
    }

    @Test
    void theAdminApiIsNotServedUnderAzuresPaths() {
        assertThat(admin.get("/openai/admin/keys").status()).isEqualTo(404);
        assertThat(admin.get("/openai/v1/responses/../../admin/keys").status()).isEqualTo(404);
    }

    private TestClient clientOf(String keyName) {
        return drover.anonymous().header("authorization", "Bearer " + keyName + "-client-secret");
    }
}
