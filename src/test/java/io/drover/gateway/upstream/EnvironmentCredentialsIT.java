package io.drover.gateway.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.GoogleAccount;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests the credentials that the clouds' libraries find in the environment. Each test starts a JVM that has an empty home
 * folder, none of this machine's variables, and metadata look-ups turned off.
 */
class EnvironmentCredentialsIT {

    private static final String BEDROCK = "type: bedrock, region: us-east-1";
    private static final String ROLE = "arn:aws:iam::111122223333:role/";

    private final ScriptedProvider issuer = new ScriptedProvider();
    private final ScriptedProvider agent = new ScriptedProvider();
    private final Instant expiry = Instant.now().plus(1, ChronoUnit.HOURS).truncatedTo(ChronoUnit.SECONDS);
    private final Map<String, String> variables = new HashMap<>(Map.of(
            "AWS_EC2_METADATA_DISABLED",
            "true",
            "NO_GCE_CHECK",
            "true",
            "AZURE_POD_IDENTITY_AUTHORITY_HOST",
            agent.url(),
            "AWS_ENDPOINT_URL_STS",
            issuer.url()));

    @TempDir
    Path home;

    @AfterEach
    void stop() {
        issuer.close();
        agent.close();
    }

    @Test
    void aWebIdentityIsTradedAtStsAndThenAssumesTheConfiguredRole() throws IOException {
        setUpWebIdentity();
        issuer.next(stsGrant("AssumeRoleWithWebIdentity", "POD"), stsGrant("AssumeRole", "TARGET"));

        assertThat(fetch(BEDROCK + ", credentials: {role-arn: '" + ROLE + "target'}"))
                .contains("Credential=TARGET/", "x-amz-security-token=TARGET-session");

        assertThat(issuer.request(0).body()).contains("WebIdentityToken=pod-token", "role%2Fpod");
        assertThat(issuer.request(1).body()).contains("Action=AssumeRole&", "role%2Ftarget");
        assertThat(issuer.request(1).header("authorization")).contains("Credential=POD/");
    }

    @Test
    void aRefusedWebIdentityDoesNotFallThroughToAnotherRole() throws IOException {
        setUpWebIdentity();
        setUpPodIdentity();
        issuer.always(
                Script.status(
                        403,
                        "<ErrorResponse><Error><Code>AccessDenied</Code><Message>Not authorized</Message></Error></ErrorResponse>"));

        assertThat(fetch(BEDROCK)).contains("could not get credentials", "Not authorized");
        assertThat(agent.requests()).isEmpty();
    }

    @Test
    void podIdentityIsAskedWithItsTokenThoughADefaultProfileNamesARegion() throws IOException {
        setUpPodIdentity();
        write(".aws/config", "[default]\nregion = us-east-1\n");

        assertThat(fetch(BEDROCK)).contains("Credential=AGENT/");
        assertThat(agent.onlyRequest().header("authorization")).isEqualTo("agent-token");
    }

    @Test
    void aProfileMayAssumeARole() throws IOException {
        write(".aws/credentials", "[base]\naws_access_key_id = BASE\naws_secret_access_key = secret\n");
        write(
                ".aws/config",
                "[profile work]\nregion = us-east-1\nsource_profile = base\nrole_arn = " + ROLE + "work\n");
        variables.put("AWS_PROFILE", "work");
        issuer.next(stsGrant("AssumeRole", "WORK"));

        assertThat(fetch(BEDROCK)).contains("Credential=WORK/");
    }

    @Test
    void anAccessKeyInVariablesComesFirst() throws IOException {
        setUpWebIdentity();
        variables.putAll(Map.of("AWS_ACCESS_KEY_ID", "VARIABLE", "AWS_SECRET_ACCESS_KEY", "secret"));

        assertThat(fetch(BEDROCK)).contains("Credential=VARIABLE/");
    }

    @Test
    void anEmptyEnvironmentIsNamedAsTheCause() throws IOException {
        assertThat(fetch(BEDROCK)).contains("default chain found no");
        assertThat(fetch("type: vertex, project: acme")).contains("default credentials were not found");
    }

    @Test
    void googlesDefaultCredentialsIncludeTheFileOfGcloud() throws IOException {
        Path file = write("gcloud/application_default_credentials.json", GoogleAccount.keyFile("a", issuer.url()));
        variables.putAll(Map.of("CLOUDSDK_CONFIG", file.getParent().toString(), "GOOGLE_CLOUD_QUOTA_PROJECT", "other"));
        issuer.next(GoogleAccount.grant("default"));

        assertThat(fetch("type: vertex, project: acme"))
                .contains("authorization=Bearer default", "x-goog-user-project=other");
    }

    @Test
    void aManagedIdentityIsAskedForTheScopesResource() throws IOException {
        variables.putAll(Map.of("IDENTITY_ENDPOINT", agent.url() + "/token", "IDENTITY_HEADER", "proof"));
        agent.next(Script.ok("{\"access_token\":\"managed\",\"expires_on\":\"" + expiry.getEpochSecond() + "\"}"));

        assertThat(
                        fetch(
                                "type: azure-anthropic, base-url: 'http://127.0.0.1:1', credentials: {identity: managed, client-id: mine}"))
                .contains("authorization=Bearer managed");
        assertThat(agent.onlyRequest().target())
                .contains("client_id=mine", "ai.azure.com")
                .doesNotContain(".default");
        assertThat(agent.onlyRequest().header("x-identity-header")).isEqualTo("proof");
    }

    private void setUpWebIdentity() throws IOException {
        variables.put("AWS_ROLE_ARN", ROLE + "pod");
        variables.put(
                "AWS_WEB_IDENTITY_TOKEN_FILE", write("web-token", "pod-token\n").toString());
    }

    private void setUpPodIdentity() throws IOException {
        variables.put("AWS_CONTAINER_CREDENTIALS_FULL_URI", agent.url() + "/credentials");
        variables.put(
                "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE",
                write("agent-token", "agent-token").toString());
        agent.always(Script.ok("{\"AccessKeyId\":\"AGENT\",\"SecretAccessKey\":\"s\",\"Token\":\"t\",\"Expiration\":\""
                + expiry + "\"}"));
    }

    private Script stsGrant(String action, String keyId) {
        return Script.ok("""
                <%1$sResponse><%1$sResult><Credentials>
                <AccessKeyId>%2$s</AccessKeyId><SecretAccessKey>secret</SecretAccessKey>
                <SessionToken>%2$s-session</SessionToken><Expiration>%3$s</Expiration>
                </Credentials></%1$sResult></%1$sResponse>
                """.formatted(action, keyId, expiry));
    }

    private Path write(String name, String text) throws IOException {
        Path file = home.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private String fetch(String providerSettings) throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Duser.home=" + home,
                        "-cp",
                        System.getProperty("java.class.path"),
                        CredentialProbe.class.getName(),
                        providerSettings)
                .redirectErrorStream(true);
        command.environment().clear();
        command.environment().putAll(variables);
        String output = new String(command.start().getInputStream().readAllBytes(), UTF_8);
        return output.lines()
                .filter(line -> line.startsWith(CredentialProbe.RESULT_PREFIX))
                .findFirst()
                .orElse(output);
    }
}
