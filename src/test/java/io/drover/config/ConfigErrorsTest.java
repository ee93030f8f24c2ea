package io.drover.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.testing.RunningDrover;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks that each configuration error names the file, the line, the setting and the fix, and quotes no secret. */
class ConfigErrorsTest {
    private static final String PROVIDER = "providers: [{name: p, type: openai, api-keys: [k]}]";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            max-request-sise: 1MB | drover.max-request-sise | Did you mean max-request-size?
            max-request-size: lots | drover.max-request-size | such as 32MB
            max-request-size: 2GB | drover.max-request-size | 1GB or less
            admin-key: ${UNSET} | drover.admin-key | ${UNSET}, which is not set
            admin-key: ${UNSET:?hush} | drover.admin-key | ${UNSET}, which is not set
            admin-key: $ADMIN_KEY | drover.admin-key | without its braces
            admin-key: ${A:${B}} | drover.admin-key | one variable inside another
            keys: [{name: a, secret: hush, models: '${UNSET:}'}] | drover.keys[0].models | leave it out to allow all
            admin-key: hush hush | drover.admin-key | no space
            resilience: {idle-timeout: 120} | drover.resilience.idle-timeout | with a unit
            resilience: {heartbeat: 0s} | drover.resilience.heartbeat | longer than zero
            resilience: {attempts: 2.5} | drover.resilience.attempts | a whole number
            resilience: fast | drover.resilience | a section with the settings attempts
            models: {m: {deployments: [{provider: p}]}} | drover.models | a list
            models: [m] | drover.models[0] | a section with the settings name
            models: [{name: m}] | drover.models[0].deployments | is missing
            models: [{name: auto, deployments: [{provider: p}]}] | drover.models[0].name | reserved
            models: [{name: m, deployments: [{provider: q}]}] | drover.models[0].deployments[0].provider | The providers are p
            models: [{name: m, deployments: [{provider: p, rmp: 1}]}] | drover.models[0].deployments[0].rmp | Did you mean rpm?
            models: [{name: m, deployments: [{provider: p, rpm: -1}]}] | drover.models[0].deployments[0].rpm | greater than 0
            models: [{name: m, deployments: [{provider: p}], fallbacks: [n]}] | drover.models[0].fallbacks | n, which is not a model
            models: [{name: m, deployments: [{provider: p}], fallbacks: [M]}] | drover.models[0].fallbacks | this model itself
            models: [{name: m, deployments: [{provider: p}], aliases: [a*b]}] | drover.models[0].aliases | only at its end
            models: [{name: m, deployments: [{provider: p}], price: {input: $3}}] | drover.models[0].price.input | no unit
            models: [{name: m, deployments: [{provider: p}], price: {output: 3}}] | drover.models[0].price.input | is missing
            models: [{name: m, deployments: [{provider: p}], modalities: [smell]}] | drover.models[0].modalities | one of text
            models: [{name: m, deployments: [{provider: p}], price: {input: 1, ouput: 2}}] | drover.models[0].price.ouput | Did you mean output?
            models: [{name: m, deployments: [{provider: p, canary: 5}]}] | drover.models[0].deployments[0].canary | a section with the settings percent
            models: [{name: m, deployments: [{provider: p, canary: {}}]}] | drover.models[0].deployments[0].canary | a section with the settings percent
            keys: [{name: a}] | drover.keys[0].secret | is missing
            keys: [{name: a, secret: hush}, {name: b, secret: hush}] | drover.keys[1].secret | give each its own
            keys: [{name: a, secret: hush, models: []}] | drover.keys[0].models | leave it out to allow all
            keys: [{name: a, secret: hush, models: [gpt-41]}] | drover.keys[0].models | gpt-4.1
            keys: [{name: a, secret: 012345}] | drover.keys[0].secret | in quotes
            """)
    void anErrorNamesTheFileTheLineTheKeyAndTheFix(String setting, String key, String fix) {
        assertThat(errorIn("drover:\n  " + PROVIDER + "\n  " + setting))
                .startsWith("my.yaml, line 3: " + key)
                .contains(fix)
                .doesNotContain("hush", "\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            type: opnai, api-keys: [k] | type | one of openai, openai-compatible
            api-keys: [k] | type | is missing
            type: openai | api-keys | add the provider's key
            type: openai, api-key: hush | api-key | Did you mean api-keys?
            type: openai, api-keys: [hush hush] | api-keys | Separate keys with commas
            type: openai, api-keys: ['${UNSET}'] | api-keys | ${UNSET}, which is not set
            type: openai-compatible | base-url | needs one
            type: openai-compatible, base-url: 'localhost:11434' | base-url | http or https URL
            type: openai-compatible, base-url: 'http://me:hush@host' | base-url | no query or password
            type: openai, api-keys: [k], proxy: 'socks5://me:hush@host' | proxy | http://proxy:3128
            type: openai, api-keys: [k], proxy: 'proxy:99999999999' | proxy | http://proxy:3128
            type: openai-compatible, base-url: 'http://host:80800' | base-url | http or https URL
            type: openai, api-keys: [k], api-version: v2 | api-version | only for type azure-openai
            """)
    void anErrorInAProviderIsNamedWithoutItsSecrets(String settings, String key, String fix) {
        assertThat(errorIn("drover.providers: [{name: p, " + settings + "}]"))
                .startsWith("my.yaml, line 1: drover.providers[0]." + key)
                .contains(fix)
                .doesNotContain("hush");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "drover:\n\tadmin-key: hush",
                "drover:\n  keys: [{secret: ${HUSH}, name: hush}]",
                "drover:\n  admin-key: *hush",
                "drover:\n  admin-key: !hush x",
                "drover: {admin-key: hush,\n  admin-key: hush}"
            })
    void brokenYamlIsPlacedButNotQuoted(String yaml) {
        assertThat(errorIn(yaml))
                .startsWith("my.yaml, line 2: this is not valid YAML")
                .doesNotContain("hush");
    }

    @Test
    void aFileThatEndsInsideAnEscapeIsRefused() {
        assertThat(errorIn("drover:\n  admin-key: \"a\\x")).contains("escape that is cut off");
    }

    @Test
    void whatACopyFromAWebPageLeavesBehindIsNamed() {
        assertThat(errorIn("```yaml\ndrover:\n```")).contains("line 1", "Markdown fence");
        assertThat(errorIn("drover:\n  admin-key:\u00A0hush\n  retention: 9d")).contains("non-breaking space");
        assertThat(errorIn("drover: {a: '\uD83D\uDE00")).contains("not valid YAML");
    }

    @Test
    void settingsOutsideTheDroverSectionAreNotIgnored() {
        assertThat(errorIn(PROVIDER)).startsWith("my.yaml, line 1").contains("Indent it under");
    }

    @Test
    void aFileOfPlainTextIsNotQuoted() {
        assertThat(errorIn("OPENAI_API_KEY=hush")).startsWith("my.yaml").doesNotContain("hush");
    }

    @Test
    void anUnsetVariableInSpringsOwnSectionsIsNamedToo() {
        ConfigFile file = ConfigFile.of("my.yaml", "server:\n  address: ${HOST:127.0.0.1}\n  port: ${PORT}");

        assertThatThrownBy(() -> file.springProperties(RunningDrover.environment(Map.of())))
                .hasMessageStartingWith("my.yaml, line 3: server.port uses ${PORT}, which is not set");
    }

    @Test
    void aMissingFileIsNamed() {
        assertThatThrownBy(() -> ConfigFile.read(Path.of("absent.yaml")))
                .hasMessageStartingWith("absent.yaml does not exist");
    }

    @Test
    void withNoProviderItSaysHowToAddOne() {
        assertThat(errorIn("")).contains("OPENAI_API_KEY", "--config", "--demo");
    }

    private static String errorIn(String yaml) {
        return Assertions.assertThrows(ConfigException.class, () -> ConfigSnapshots.of(yaml))
                .getMessage();
    }
}
