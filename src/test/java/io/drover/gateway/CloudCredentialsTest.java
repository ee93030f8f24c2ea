package io.drover.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.common.Digests;
import io.drover.testing.ClientResponse;
import io.drover.testing.Gate;
import io.drover.testing.GatewayTest;
import io.drover.testing.GoogleAccount;
import io.drover.testing.OpenStream;
import io.drover.testing.ReceivedRequest;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests calls to providers that take a cloud's credentials. */
class CloudCredentialsTest extends GatewayTest {

    private static final String SESSION =
            "credentials: {access-key-id: AKID, secret-access-key: aws-secret, session-token: session/token}";

    private final ScriptedProvider cloud = provider("cloud")
            .always(request ->
                    request.target().contains("/google/") ? Script.ok(Sample.GEMINI.reply()) : Sample.answer(request));
    private final ScriptedProvider tokens = provider("tokens");

    @TempDir
    Path folder;

    @Test
    void bedrockGetsASignatureOverTheBytesThatWereSent() {
        serveBedrock(SESSION, "chat");

        assertThat(client.call(Sample.MESSAGES, "m").status()).isEqualTo(200);

        ReceivedRequest request = cloud.onlyRequest();
        assertThat(request.header("authorization"))
                .contains("Credential=AKID/", "/eu-west-1/bedrock/", "x-amz-security-token");
        assertThat(request.headers())
                .containsEntry("x-amz-content-sha256", Digests.sha256Hex(request.body()))
                .containsEntry("x-amz-security-token", "session/token")
                .containsEntry("host", cloud.url().replace("http://", ""));
    }

    @Test
    void aSessionTokenThatBedrockQuotesIsNotShown() {
        serveBedrock(SESSION, "chat");
        cloud.always(Script.status(403, "{\"message\":\"Expected x-amz-security-token:session/token\"}"));

        ClientResponse response = client.chat("m");

        assertThat(response.status()).isEqualTo(502);
        assertThat(response.body() + drover.awaitRecord(response)).doesNotContain("session/token");
    }

    @Test
    void theCancellationOfABackgroundResponseHasASignatureOfItsOwn() {
        serveBedrock(SESSION, "responses");
        cloud.next(Script.stream(Sample.RESPONSES.opening()).stall(), Script.ok("{}"));

        OpenStream stream = client.open(
                "/v1/responses",
                "{\"background\":true," + Sample.RESPONSES.request("m", true).substring(1));
        stream.readUntil("output_item.added");
        stream.hangUp();

        assertThat(cloud.request(1).header("x-amz-content-sha256")).isEqualTo(Digests.sha256Hex(""));
        assertThat(cloud.request(1).header("authorization"))
                .isNotEqualTo(cloud.request(0).header("authorization"));
    }

    @Test
    void aBedrockKeyGoesInTheOneHeaderThatItsRouteTakes() {
        serveBedrock("api-keys: [key]", "chat");
        client.chat("m");
        serveBedrock("api-keys: [key]", "messages");
        client.chat("m");

        assertThat(cloud.request(0).headers())
                .containsEntry("authorization", "Bearer key")
                .doesNotContainKey("x-api-key");
        assertThat(cloud.request(1).headers()).containsEntry("x-api-key", "key").doesNotContainKey("authorization");
    }

    @Test
    void aTokenOutlivesAReloadUnlessItsFileHasChanged() throws IOException {
        tokens.next(GoogleAccount.grant("first"), GoogleAccount.grant("second"));
        serveVertex("one", "");
        client.chat("m");
        serveVertex("one", "aliases: [other]");
        client.chat("m");
        serveVertex("two", "");
        client.chat("m");

        assertThat(cloud.requests())
                .map(request -> request.header("authorization"))
                .containsExactly("Bearer first", "Bearer first", "Bearer second");
        assertThat(cloud.request(0).header("x-goog-user-project")).isEqualTo("billed");
        assertThat(tokens.request(0).body()).contains("jwt-bearer", "assertion=eyJ");
    }

    @Test
    void aRefusedTokenIsReplacedOnceHoweverManyCallsAreRefused() throws IOException {
        tokens.next(GoogleAccount.grant("revoked")).always(GoogleAccount.grant("fresh"));
        cloud.next(Script.status(401), Script.ok(Sample.GEMINI.reply())).always(Script.status(403));
        serveVertex("one", "");

        assertThat(client.chat("m").status()).isEqualTo(502);
        assertThat(client.chat("m").status()).isEqualTo(200);
        for (int i = 0; i < 3; i++) {
            assertThat(client.chat("m").status()).isEqualTo(502);
        }

        assertThat(cloud.request(1).header("authorization")).isEqualTo("Bearer fresh");
        assertThat(tokens.requests()).hasSize(2);
    }

    @Test
    void aFailedFetchNamesItsCauseOrFailsOver() throws IOException {
        tokens.always(
                request -> Script.status(400, "{\"error\":\"invalid_grant\",\"got\":\"" + request.body() + "\"}"));
        serveVertex("one", "");

        ClientResponse response = client.chat("m");
        assertThat(response.status()).isEqualTo(502);
        assertThat(response.body()).contains("no_credentials", "invalid_grant").doesNotContain("eyJ");
        assertThat(admin.post("/admin/providers/cloud/test", "").body()).contains("no_credentials", "invalid_grant");

        serveVertex("one", "fallbacks: [spare/m]");
        assertThat(client.chat("m").status()).isEqualTo(200);
        assertThat(cloud.requests()).isEmpty();
    }

    @Test
    void aCallThatEndsWhileItWaitsForATokenIsNeverSent() throws IOException {
        Gate granted = new Gate();
        tokens.next(Script.stream().waitFor(granted).send("{\"access_token\":\"late\",\"expires_in\":3600}"));
        serveVertex("one", "resilience: {total-timeout: 200ms}");
        assertThat(client.chat("m").status()).isEqualTo(504);

        serveVertex("one", "");
        OpenStream abandoned = client.stream(Sample.CHAT, "m");
        await().until(() -> drover.scrape().sum("drover_request_bytes_in_flight") > 0);
        abandoned.hangUp();
        awaitMetricIncrease(1, "drover_calls_total", "outcome=cancelled");
        granted.open();

        assertThat(client.chat("m").status()).isEqualTo(200);
        assertThat(cloud.onlyRequest().header("authorization")).isEqualTo("Bearer late");
    }

    private void serveBedrock(String auth, String api) {
        configure("""
                providers: [{name: cloud, type: bedrock, region: eu-west-1, base-url: <cloud>, %s}]
                models: [{name: m, deployments: [{provider: cloud, api: %s}]}]
                """.formatted(auth, api));
    }

    private void serveVertex(String account, String modelSettings) throws IOException {
        Path file = Files.writeString(folder.resolve("account.json"), GoogleAccount.keyFile(account, tokens.url()));
        configure("""
                providers:
                  - {name: cloud, type: vertex, project: acme, base-url: <cloud>, credentials: {file: '%s'}}
                  - {name: spare, type: openai-compatible, base-url: <spare>}
                models: [{name: m, deployments: [{provider: cloud, model: gemini}], %s}]
                """.formatted(file, modelSettings));
    }
}
