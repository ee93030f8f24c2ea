package io.drover.gateway.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.PrivateCa;
import io.drover.testing.RunningDrover;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.ssl.DefaultSslBundleRegistry;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;
import reactor.netty.DisposableServer;
import reactor.netty.http.Http11SslContextSpec;
import reactor.netty.http.server.HttpServer;
import reactor.netty.tcp.SslProvider;

/** Tests Entra's tokens against an authority on loopback, which the library reaches only over TLS. */
class EntraIT {

    private static PrivateCa ca;
    private static SslBundles bundles;

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private volatile int status = 200;
    private volatile String reply = "{\"access_token\":\"entra-token\",\"expires_in\":3600}";
    private DisposableServer authority;

    @BeforeAll
    static void createCa(@TempDir Path folder) throws Exception {
        ca = PrivateCa.createIn(folder);
        bundles = new DefaultSslBundleRegistry(
                "corporate",
                SslBundle.of(
                        new PemSslStoreBundle(null, PemSslStoreDetails.forCertificate(Files.readString(ca.caPem())))));
    }

    @BeforeEach
    void startAuthority() {
        authority = HttpServer.create()
                .host("127.0.0.1")
                .secure(tls -> tls.sslContext(
                        (SslProvider.GenericSslContextSpec<?>) Http11SslContextSpec.forServer(ca.keys())))
                .handle((request, response) -> response.status(status)
                        .sendString(request.receive().aggregate().asString().map(form -> {
                            requests.add(request.uri() + " "
                                    + request.requestHeaders().get("content-type") + " "
                                    + URLDecoder.decode(form, UTF_8));
                            return reply;
                        })))
                .bindNow();
    }

    @AfterEach
    void stopAuthority() {
        authority.disposeNow();
    }

    @Test
    void aClientSecretIsTradedThroughTheProvidersProxyAndBundle() {
        try (ConnectProxy proxy = new ConnectProxy(authority.port())) {
            assertThat(fetchWithSecret("ssl-bundle: corporate, proxy: '127.0.0.1:" + proxy.port() + "'"))
                    .isEqualTo("{authorization=Bearer entra-token}");
            assertThat(proxy.headLines).contains("CONNECT localhost:" + authority.port() + " HTTP/1.1");
        }
        assertThat(requests)
                .singleElement()
                .asString()
                .startsWith("/acme/oauth2/v2.0/token application/x-www-form-urlencoded")
                .contains(
                        "client_secret=entra~secret", "client_id=app", "https://cognitiveservices.azure.com/.default");
    }

    @Test
    void aWorkloadIdentitySendsThePodsTokenForTheConfiguredScope(@TempDir Path folder) throws IOException {
        Map<String, Object> variables = Map.of(
                "AZURE_TENANT_ID",
                "acme",
                "AZURE_CLIENT_ID",
                "app",
                "AZURE_AUTHORITY_HOST",
                "https://localhost:" + authority.port() + "/",
                "AZURE_FEDERATED_TOKEN_FILE",
                Files.writeString(folder.resolve("token"), "pod-token\n").toString());

        String headers = fetch(
                "type: azure-anthropic, ssl-bundle: corporate, credentials: {identity: workload, scope: 'api://mine/.default'}",
                variables);

        assertThat(headers).contains("Bearer entra-token");
        assertThat(requests).singleElement().asString().contains("client_assertion=pod-token", "api://mine/.default");
    }

    @Test
    void aRefusalNamesItsCauseWithoutTheSecret() {
        status = 401;
        reply = "{\"error\":\"invalid_client\",\"error_description\":\"AADSTS7000215: entra~secret is wrong.\"}";

        assertThat(fetchWithSecret("ssl-bundle: corporate"))
                .contains("AADSTS7000215")
                .doesNotContain("entra~secret");
    }

    @Test
    void anAuthorityFromAnUnknownCaNeverGetsTheSecret() {
        assertThat(fetchWithSecret("")).contains("The request to localhost failed", "certification path");
        assertThat(requests).isEmpty();
    }

    private String fetchWithSecret(String settings) {
        return fetch(
                "type: azure-openai, credentials: {tenant-id: acme, client-id: app, client-secret: entra~secret, authority-host: 'localhost:%d'}, %s"
                        .formatted(authority.port(), settings),
                Map.of());
    }

    private static String fetch(String settings, Map<String, Object> variables) {
        return CredentialProbe.fetch(
                "base-url: 'http://127.0.0.1:1', " + settings, RunningDrover.environment(variables), bundles);
    }
}
