package io.drover.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.provider.ProviderKey;
import io.drover.testing.RunningDrover;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.env.PropertySource;

/**
 * Checks that secrets are read from variables and files, and that references in the syntax of other tools are refused.
 */
class SecretReferencesTest {
    private static final String PROVIDER = "drover.providers: [{name: p, type: openai, api-keys: [k]}]\n";

    /** Pairs each setting that holds a secret with a file that has a format placeholder for the secret. */
    private static final List<Map.Entry<String, String>> SECRET_SETTINGS = List.of(
            Map.entry("admin-key", PROVIDER + "drover.adminKey: '%s'"),
            Map.entry("secret", PROVIDER + "drover.keys: [{name: a, secret: '%s'}]"),
            Map.entry("database-url", PROVIDER + "drover.database-url: 'jdbc:postgresql://db/d?password=%s'"),
            Map.entry("redis-url", PROVIDER + "drover.redis-url: 'redis://:%s@redis:6379'"),
            Map.entry("webhook-url", PROVIDER + "drover.alerts.webhook-url: '%s'"),
            Map.entry("api-keys", "drover.providers: [{name: p, type: openai, api-keys: [k, '%s']}]"),
            Map.entry("api-keys", "drover.providers: [{name: p, type: openai, api_keys: 'k,%s'}]"),
            Map.entry("headers", "drover.providers: [{name: p, type: openai, headers: {X-Auth: 'Bearer %s'}}]"),
            Map.entry("proxy", "drover.providers: [{name: p, type: openai, api-keys: [k], proxy: 'http://u:%s@p'}]"));

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "${vault:secret/hush#key}",
                "${aws-sm:hush}",
                "${sm://hush}",
                "${vault:}",
                "${FILE:/run/secrets/hush}",
                "${file:/run/secrets/hush",
                "os.environ/HUSH",
                "process.env.HUSH",
                "env.HUSH",
                "env:HUSH",
                "$HUSH",
                "$(HUSH)",
                "%HUSH%",
                "{{.Values.hush}}",
                "{env:HUSH}",
                "{vault://env/hush}",
                "file:/run/secrets/hush",
                "vault:secret/data/hush#key",
                "op://team/hush/key",
                "arn:aws:secretsmanager:us-east-1:1:secret:hush",
                "@Microsoft.KeyVault(SecretName=hush)",
                "ENC(hush)"
            })
    void aReferenceThatNothingResolvesIsAnErrorInEverySecret(String reference) {
        for (Map.Entry<String, String> setting : SECRET_SETTINGS) {
            assertThatThrownBy(() -> ConfigSnapshots.of(setting.getValue().formatted(reference)), setting.getValue())
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContainingAll(setting.getKey(), "${NAME}")
                    .message()
                    .doesNotContainIgnoringCase("hush");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"${vault:secret/hush}", "os.environ/HUSH", "/run/secrets/hush"})
    void aReferenceThatArrivesInAVariableIsAnErrorToo(String reference) {
        assertThatThrownBy(() -> ConfigSnapshots.of(PROVIDER + "drover.admin-key: ${A}", Map.of("A", reference)))
                .hasMessageContainingAll("drover.admin-key", "does not resolve");
        assertThatThrownBy(() -> ConfigSnapshots.of(PROVIDER, Map.of("DROVER_ADMIN_KEY", reference)))
                .hasMessageContainingAll("drover.admin-key", "does not resolve");
        assertThatThrownBy(() -> ConfigSnapshots.of("", Map.of("OPENAI_API_KEY", reference)))
                .hasMessageContainingAll("OPENAI_API_KEY", "does not resolve");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ${env:SET}            | from-variable
            ${env:UNSET:fallback} | fallback
            ${UNSET:fallback}     | fallback
            ${SET:fallback}       | from-variable
            ${INDIRECT}           | from-variable
            pa$$w0rd:$x{y}%20     | pa$$w0rd:$x{y}%20
            env-file.vault:1      | env-file.vault:1
            """)
    void variablesDefaultsAndOddPasswordsAreTaken(String written, String secret) {
        ConfigSnapshot snapshot = ConfigSnapshots.of(
                PROVIDER + "drover.admin-key: " + written, Map.of("SET", "from-variable", "INDIRECT", "${SET}"));

        assertThat(snapshot.settings().adminKey()).isEqualTo(secret);
    }

    @Test
    void aLowerCaseVariableMayHaveADefaultOutsideSecrets() {
        assertThat(ConfigSnapshots.of(PROVIDER + "drover.retention: ${keep:7d}")
                        .settings()
                        .retention())
                .hasDays(7);
    }

    @Test
    void aFileGivesItsTextTrimmedAndNotExpanded() throws IOException {
        String reference = "${file:" + Files.writeString(folder.resolve("key"), "\uFEFF a${b:c \r\n") + "}";

        assertThat(ConfigSnapshots.of(PROVIDER + "drover.redis-url: redis://:" + reference + "@r")
                        .settings()
                        .redisUrl())
                .isEqualTo("redis://:a${b:c@r");
        ConfigSnapshot fromVariables =
                ConfigSnapshots.of("", Map.of("DROVER_ADMIN_KEY", reference, "OPENAI_API_KEY", reference));
        assertThat(fromVariables.settings().adminKey()).isEqualTo("a${b:c");
        assertThat(fromVariables.providers().get(0).keys())
                .map(ProviderKey::secret)
                .containsExactly("a${b:c");
    }

    @Test
    void springsOwnSectionsTakeFilesAndVariablesToo() throws IOException {
        Path password = Files.writeString(folder.resolve("password"), "opens\n");

        PropertySource<?> spring = ConfigFile.of("my.yaml", """
                        server.ssl: {key-password: '${file:%s}', key-alias: '${env:ALIAS}', key-store-password: 0123}
                        """.formatted(password))
                .springProperties(RunningDrover.environment(Map.of("ALIAS", "ours")));

        assertThat(spring.getProperty("server.ssl.key-password")).isEqualTo("opens");
        assertThat(spring.getProperty("server.ssl.key-alias")).isEqualTo("ours");
        assertThat(spring.getProperty("server.ssl.key-store-password")).isEqualTo("0123");
    }

    @ParameterizedTest
    @CsvSource({
        "absent, does not exist",
        "blank, is empty",
        "., cannot be read",
        "wide, not UTF-8",
        "large, larger than"
    })
    void aFileWithNoUsableTextIsAnError(String name, String cause) throws IOException {
        Files.writeString(folder.resolve("blank"), " \n");
        Files.writeString(folder.resolve("wide"), "hush", UTF_16);
        Files.writeString(folder.resolve("large"), "hush".repeat(20_000));

        assertThatThrownBy(
                        () -> ConfigSnapshots.of(PROVIDER + "drover.admin-key: ${file:" + folder.resolve(name) + "}"))
                .hasMessageStartingWith("my.yaml, line 2: drover.admin-key")
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hush");
    }
}
