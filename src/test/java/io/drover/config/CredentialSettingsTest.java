package io.drover.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.provider.CloudIdentity;
import io.drover.provider.Provider;
import io.drover.provider.ProxyRule;
import io.drover.testing.GoogleAccount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CredentialSettingsTest {

    private static final Map<String, String> TYPES = Map.of(
            "aws", "type: bedrock, region: us-east-1",
            "google", "type: vertex, project: acme",
            "express", "type: vertex",
            "azure", "type: azure-openai, base-url: 'https://acme.example'",
            "openai", "type: openai");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            aws     | api-keys: [k], credentials: {access-key-id: a, secret-access-key: hidden} | credentials cannot be used with api-keys
            azure   | headers: {Api-Key: hidden}, credentials: {identity: managed} | credentials cannot be used with api-keys
            aws     | api-keys: ['${UNSET:}']                              | api-keys is missing
            aws     | credentials: {access-key-id: a}                      | secret-access-key is missing
            aws     | credentials: {session-token: hidden}                 | access-key-id is missing
            aws     | credentials: {role-arn: '${UNSET:}'}                 | role-arn is empty
            aws     | credentials: {role-arn: drover}                      | role-arn must look like
            aws     | credentials: {client-secret: hidden}                 | client-secret is not a setting for AWS
            aws     | credentials: {secret-key: hidden}                    | secret-key is not a setting
            aws     | credentials: {access-key-id: a, secret-access-key: os.environ/hidden} | looks like a reference
            openai  | credentials: {identity: managed}                     | credentials is not for type openai
            express | serve-catalog: false                                 | project is missing
            google  | credentials: {file: missing.json}                    | missing.json, which does not exist
            google  | credentials: {file: pom.xml}                         | not a whole Google credentials file
            google  | credentials: {file: '{"private_key": "hidden"}'}     | not its content
            azure   | serve-catalog: false                                 | api-keys is missing
            azure   | credentials: {tenant-id: t, client-id: c}            | client-secret is missing
            azure   | credentials: {client-id: c, client-secret: hidden}   | tenant-id is missing
            azure   | credentials: {identity: managed, client-secret: hidden} | not a setting for a managed identity
            azure   | credentials: {identity: workload}                    | AZURE_FEDERATED_TOKEN_FILE is not set
            azure   | credentials: {identity: managed, scope: ai.azure.com} | scope must look like
            azure   | credentials: {tenant-id: t, client-id: c, client-secret: hidden, authority-host: 'http://a'} | must be an https URL
            """)
    void aDoubtfulCombinationIsRefusedWithoutItsSecret(String type, String settings, String problem) {
        assertThatThrownBy(() -> provider(type, settings, Map.of()))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(problem)
                .hasMessageNotContaining("hidden");
    }

    @Test
    void aKeyInTheHeadersKeepsTheDefaultChainOff() {
        assertThat(provider("aws", "headers: {Authorization: Bearer k}", Map.of())
                        .credentials())
                .isNull();
        assertThat(provider("aws", "headers: {X-Team: a}", Map.of()).credentials())
                .isNotNull();
    }

    @Test
    void aSecretMayComeFromAFileAndIsNeverPrinted() throws IOException {
        Path secret = Files.writeString(folder.resolve("secret"), "\uFEFFhidden\r\n");
        ConfigSnapshot snapshot = snapshot(
                "aws",
                "credentials: {access-key-id: a, secret-access-key: '${file:%s}', session-token: '${UNSET:}'}"
                        .formatted(secret),
                Map.of());

        assertThat(snapshot.providers().get(0).credentials().identity().secrets())
                .containsExactly("hidden");
        assertThat(snapshot.providers().get(0).credentials() + " "
                        + snapshot.settings().providers().get(0).credentials())
                .doesNotContain("hidden");
    }

    @Test
    void googlesDefaultFileMayHaveABomAndCrlfAndIsWatched() throws IOException {
        String json = GoogleAccount.keyFile("a", "http://127.0.0.1:1");
        Path file = Files.writeString(folder.resolve("account.json"), "\uFEFF" + json.replace("\n", "\r\n"));
        ConfigFileDigests digests = snapshot("google", "", Map.of("GOOGLE_APPLICATION_CREDENTIALS", file.toString()))
                .file()
                .fileDigests();

        assertThat(digests.reread()).isEqualTo(digests);
        Files.writeString(file, json);
        assertThat(digests.reread()).isNotEqualTo(digests);
    }

    @Test
    void aWorkloadIdentityTakesWhatTheSettingsLeaveOutFromItsVariables() {
        Provider provider = provider(
                "azure",
                "credentials: {identity: Workload, client-id: mine}",
                Map.of(
                        "AZURE_TENANT_ID",
                        "t",
                        "AZURE_CLIENT_ID",
                        "other",
                        "AZURE_AUTHORITY_HOST",
                        "https://login.example/",
                        "AZURE_FEDERATED_TOKEN_FILE",
                        "token"));

        assertThat(provider.credentials().identity())
                .isEqualTo(new CloudIdentity.EntraWorkload(
                        new CloudIdentity.EntraApplication(
                                "https://login.example/t", "mine", "https://cognitiveservices.azure.com/.default"),
                        Path.of("token")));
    }

    @Test
    void noProxyIsAppliedToTheTokenServicesOwnHost() {
        Provider provider = provider(
                "azure",
                "credentials: {identity: managed}",
                Map.of("HTTPS_PROXY", "proxy:3128", "NO_PROXY", "acme.example"));
        ProxyRule rule = provider.credentials().proxy();

        assertThat(provider.connection().proxy()).isNull();
        assertThat(rule.proxyFor("login.example")).hasToString("proxy:3128");
        assertThat(rule.proxyFor("login.acme.example")).isNull();
    }

    @Test
    void bedrocksKeyVariableAddsAProviderOnlyWithARegion() {
        assertThat(ConfigSnapshots.of("", Map.of("AWS_BEARER_TOKEN_BEDROCK", "k", "AWS_DEFAULT_REGION", "eu-west-1"))
                        .providers())
                .map(provider -> provider.address().baseUrl())
                .containsExactly("https://bedrock-runtime.eu-west-1.amazonaws.com");
        assertThatThrownBy(() -> ConfigSnapshots.of("", Map.of("AWS_BEARER_TOKEN_BEDROCK", "k")))
                .hasMessageContaining("AWS_BEARER_TOKEN_BEDROCK with AWS_REGION");
        assertThat(ConfigSnapshots.of("", Map.of("AWS_BEARER_TOKEN_BEDROCK", "k", "OPENAI_API_KEY", "k"))
                        .warnings())
                .contains("AWS_BEARER_TOKEN_BEDROCK adds no provider. The environment variable AWS_REGION is not set.");
    }

    private static Provider provider(String type, String settings, Map<String, Object> variables) {
        return snapshot(type, settings, variables).providers().get(0);
    }

    private static ConfigSnapshot snapshot(String type, String settings, Map<String, Object> variables) {
        return ConfigSnapshots.of(
                "drover: {providers: [{name: p, %s, %s}]}".formatted(TYPES.get(type), settings), variables);
    }
}
