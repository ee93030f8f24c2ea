package io.drover.config;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.provider.Provider;
import io.drover.provider.ProviderKey;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks that a setting with two possible meanings is refused or gets a warning, and is never guessed at. */
class DoubtfulSettingsTest {
    private static final String START = "drover:\n  providers: [{name: p, type: openai, api-keys: [k]}]\n  ";

    @ParameterizedTest
    @ValueSource(strings = {"", "~", "null", "''", "' '", "{}", "[]", "'${UNSET:}'", "'${env:UNSET:-}'"})
    void aBlankLimitIsAnError(String blank) {
        for (String limit : List.of("budget", "rpm", "tpm", "max-concurrent", "capture")) {
            assertRefused("keys: [{name: a, secret: s, %s: %s}]".formatted(limit, blank), "drover.keys[0]." + limit);
            assertRefused("teams: [{name: a, %s: %s}]".formatted(limit, blank), "drover.teams[0]." + limit);
        }
        for (String bound : List.of("team", "models", "providers", "allowed-ips", "best-priority")) {
            assertRefused("keys: [{name: a, secret: s, %s: %s}]".formatted(bound, blank), "drover.keys[0]." + bound);
        }
        assertRefused("keys: [{name: a, secret: s, models: [%s ]}]".formatted(blank), "drover.keys[0].models");
        assertRefused("teams: [{name: a, budget: {usd: %s, period: }}]".formatted(blank), "drover.teams[0].budget.usd");
    }

    @Test
    void captureIsNeverGuessed() {
        assertRefused("capture: true", "drover.capture");
        assertRefused("capture: {retention: 0s}", "drover.capture.retention");
        assertRefused("teams: [{name: a, capture: sometimes}]", "drover.teams[0].capture");
    }

    @Test
    void optionalSettingsMayStillBeLeftBlank() {
        ConfigSnapshot snapshot = ConfigSnapshots.of("""
                drover:
                  database-url:
                  redis-url: ~
                  trusted-proxies: []
                  providers:
                    - {name: p, type: openai, api-keys: [k], headers: {}, ssl-bundle: , proxy: , api-version: }
                  resilience:
                    hedge-after:   # off
                  compaction:
                  teams:
                """);

        assertThat(snapshot.settings())
                .usingRecursiveComparison()
                .isEqualTo(ConfigSnapshots.of(START).settings());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            teams: [{name: t, budget: {usd: 0200, period: day}}]  | teams[0].budget.usd | octal
            teams: [{name: t, budget: {usd: 1,000, period: day}}] | teams[0].budget.usd | a comma in its number
            teams: [{name: t, budget: {period: day, usd: 0,50}}]  | teams[0].budget.usd | a comma in its number
            teams: [{name: t, budget: {usd: '1,000', period: day}}] | teams[0].budget.usd | no comma
            teams: [{name: t, budget: {usd: 1:30, period: day}}]  | teams[0].budget.usd | a number such as
            teams: [{name: t, budget: {usd: .inf, period: day}}]  | teams[0].budget.usd | a number such as
            teams: [{name: t, budget: {usd: 5, period: 2}}]       | teams[0].budget.period | one of day
            teams: [{name: t, rpm: 0x10}]                         | teams[0].rpm | a whole number
            teams: [{name: t, tpm: 60.000}]                       | teams[0].tpm | no separators
            teams: [{name: t, tpm: 2.5}]                          | teams[0].tpm | a whole number
            teams: [{name: t, rpm:5}]                             | teams[0].name | a space after each colon
            teams: [{name: t, budgte: }]                          | teams[0].budgte | Did you mean budget?
            teams: [{name: t, max-concurrent: 1, maxConcurrent: 9}] | teams[0].maxConcurrent | given twice
            teams: [{name: no}]                                   | teams[0].name | in quotes
            keys: [{name: a, secret: 1e3}]                        | keys[0].secret | in quotes
            keys: [{name: a, secret: one,hush}]                   | keys[0].secret | holds a comma in quotes
            admin-key: {{ hush }}                                 | admin-key | template
            retention: 90                                         | retention | with a unit
            retention: '+90'                                      | retention | with a unit
            retention: 7776000000                                 | retention | with a unit
            retention: 3M                                         | retention | months or minutes
            max-journal-size: 2048                                | max-journal-size | with its unit
            """)
    void aValueWithTwoReadingsIsAnError(String setting, String key, String cause) {
        assertThatThrownBy(() -> ConfigSnapshots.of(START + setting))
                .hasMessageStartingWith("my.yaml, line 3: drover." + key)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hush");
    }

    @Test
    void aSecondDocumentCannotReplaceASetting() {
        assertThatThrownBy(() -> ConfigSnapshots.of(
                        START + "keys: [{name: a, secret: s, rpm: 1}]\n---\ndrover.keys: [{name: b, secret: t}]"))
                .hasMessageContaining("line 5: drover.keys[0].name is given twice");
    }

    @Test
    void textThatLooksLikeANumberIsNotChanged() {
        Provider provider = ConfigSnapshots.of(
                        "drover.providers: [{name: p, type: openai, api-keys: 012345, headers: {a: 1.10, b: no, 7: 0x1F}}]")
                .providers()
                .get(0);

        assertThat(provider.keys()).map(ProviderKey::secret).containsExactly("012345");
        assertThat(provider.headers()).isEqualTo(Map.of("a", "1.10", "b", "no", "7", "0x1F"));
    }

    @Test
    void formsWithOneReadingAreTaken() {
        Settings settings = ConfigSnapshots.of(START + """
                        max-request-size: 33554432
                          cache: {enabled: yes}
                          teams:
                            - &first {name: a, tpm: 1_000_000, rpm: 1e3, budget: &usual {usd: 0.50, period: day}}
                            - {<<: *first, name: b, rpm: 5.0}
                            - {name: c, budget: *usual}
                        """).settings();

        assertThat(settings.maxRequestSize().toMegabytes()).isEqualTo(32);
        assertThat(settings.cache().enabled()).isTrue();
        assertThat(settings.teams()).map(Team::rpm).containsExactly(1000, 5, null);
        assertThat(settings.teams()).map(Team::tpm).containsExactly(1_000_000L, 1_000_000L, null);
        assertThat(settings.teams())
                .map(team -> requireNonNull(team.budget()).describe())
                .containsOnly("$0.5 a day");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            keys: [{name: ci, secret: s, team: platfrom}]                        | key ci is platfrom | Did you mean platform?
            models: [{name: m, deployments: [{provider: p}], price: {input: 1}}] | model m at p | price.output
            models: [{name: m, deployments: [{provider: p}]}]                    | model m at p | has no price
            models: [{name: gpt-4.1, deployments: [{provider: p, rpm: }]}]       | deployments[0].rpm | is empty
            retention: 6m                                                        | drover.retention | minutes
            """)
    void aSettingThatMayBeMeantIsTakenWithAWarning(String setting, String subject, String cause) {
        ConfigSnapshot snapshot = ConfigSnapshots.of(
                START + "teams: [{name: search}, {name: platform, budget: {usd: 1, period: day}}]\n  " + setting);

        assertThat(snapshot.warnings())
                .anySatisfy(warning -> assertThat(warning).contains(subject, cause));
    }

    @Test
    void aTeamIsFoundHoweverItsAccentsAreEncoded() {
        AccessRules access = ConfigSnapshots.of(START + "teams: [{name: \u00C9quipe, rpm: 7}]")
                .access();

        assertThat(access.team("E\u0301quipe").rpm()).isEqualTo(7);
    }

    @Test
    void aSoundFileHasNoWarning() {
        ConfigSnapshot snapshot = ConfigSnapshots.of(START + """
                teams: [{name: platform, budget: {usd: 1, period: day}}]
                  keys: [{name: ci, secret: s, team: Platform}]
                  models:
                    - {name: vectors, deployments: [{provider: p, model: nomic-embed-text}], price: {input: 1}}
                    - {name: free, deployments: [{provider: p}], price: {input: 0, output: 0}}
                """);

        assertThat(snapshot.warnings()).isEmpty();
    }

    private static void assertRefused(String setting, String key) {
        assertThatThrownBy(() -> ConfigSnapshots.of(START + setting), setting)
                .hasMessageStartingWith("my.yaml, line 3: " + key);
    }
}
