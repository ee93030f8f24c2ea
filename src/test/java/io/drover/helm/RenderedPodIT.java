package io.drover.helm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.MetricsScrape;
import io.drover.testing.Sample;
import io.drover.testing.ScriptedProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Starts Drover with the variables and files that the chart renders, and tests it as a cluster would use it. */
class RenderedPodIT {
    /**
     * These values have a large and a small number, because Helm reads numbers as floats and could write them in a form
     * that Drover refuses.
     */
    private static final String VALUES = """
            serviceMonitor: {enabled: true}
            prometheusRule: {enabled: true}
            grafanaDashboard: {enabled: true}
            config:
              drover:
                redis-url: redis://127.0.0.1:%d
                teams: [{name: search, budget: {usd: 10, period: day}}]
                providers: [{name: p, type: openai-compatible, base-url: '%s', api-keys: ['${PROVIDER_KEY}']}]
                models:
                  - name: m
                    deployments: [{provider: p, tpm: 30000000}]
                    price: {input: 2, output: 10, cache-read: 0.00001}
            """;

    private static final Pattern SELECTOR = Pattern.compile("(\\w+)\\{(.*?)}");
    private static final Pattern MATCHER = Pattern.compile("(\\w+)(=|!=|=~)\"(.*?)\"");

    private static ScriptedProvider provider;
    private static String values;
    private static HelmRelease release;
    private static SimulatedPod pod;

    @BeforeAll
    static void start(@TempDir Path root) throws IOException {
        Helm.require();
        provider = new ScriptedProvider();
        // The Redis metric exists as soon as redis-url is set, so no server has to listen at that address.
        values = VALUES.formatted(SimulatedPod.freePort(), provider.url());
        release = Helm.render(values);
        pod = new SimulatedPod(release, Map.of("PROVIDER_KEY", "from-the-secret"), root);
        pod.awaitProbe(release.container().path("startupProbe"));
        pod.awaitProbe(release.container().path("readinessProbe"));
    }

    @AfterAll
    static void stop() {
        if (pod != null) {
            pod.close();
        }
        if (provider != null) {
            provider.close();
        }
    }

    @Test
    void theGeneratedAdminKeyMakesACallWithTheProviderKeyFromTheSecret() {
        assertThat(pod.admin().chat("m").status()).isEqualTo(200);
        assertThat(provider.request(0).headers()).containsEntry("authorization", "Bearer from-the-secret");
    }

    @Test
    void aStoreThatIsDownDoesNotGetThePodKilled() {
        pod.awaitProbe(release.container().path("livenessProbe"));
    }

    @Test
    void theJournalAndTheDatabaseAreOnTheVolume() {
        assertThat(pod.mountOf(release, "data").toFile().list()).contains("journal", "replica-id", "drover.db");
    }

    @Test
    void anUpgradeThatAddsAModelReachesTheRunningPod() throws IOException {
        HelmRelease upgraded = Helm.render(values + "      - {name: added, deployments: [{provider: p}]}");
        assertThat(upgraded.podTemplate()).isEqualTo(release.podTemplate());
        pod.mountConfig(upgraded);
        await().until(() -> pod.admin().get("/v1/models/added").status() == 200);
    }

    @ParameterizedTest
    @CsvSource({"'', 0, 200", "-wrong, 1, 401"})
    void helmTestPassesOnlyWithTheAdminKey(String damage, int exit, String status) throws Exception {
        JsonNode container = release.get("Pod", "drover-test").at("/spec/containers/0");
        ProcessBuilder command = new ProcessBuilder(container
                        .path("command")
                        .valueStream()
                        .map(JsonNode::asString)
                        .toList())
                .redirectErrorStream(true);
        Map<String, String> variables = command.environment();
        variables.putAll(SimulatedPod.variablesOf(release, container));
        variables.putAll(Map.of("SERVICE", "127.0.0.1", "PORT", "" + pod.port("http")));
        variables.merge("DROVER_ADMIN_KEY", damage, String::concat);
        Process test = command.start();
        assertThat(new String(test.getInputStream().readAllBytes(), UTF_8)).contains(status);
        assertThat(test.waitFor()).isEqualTo(exit);
    }

    @Test
    void everyMetricAndLabelInTheRulesAndTheDashboardIsInAScrape() {
        String dashboard = release.get("ConfigMap", "drover-dashboard")
                .at("/data/drover.json")
                .asString();
        List<String> queries = new ArrayList<>(release.get("PrometheusRule").findValuesAsString("expr"));
        queries.addAll(JsonMapper.shared().readTree(dashboard).findValuesAsString("expr"));
        assertThat(queries).hasSizeGreaterThan(20);
        pod.admin().stream(Sample.CHAT, "m").readAll();

        JsonNode endpoint = release.get("ServiceMonitor").at("/spec/endpoints/0");
        await().untilAsserted(() -> {
            MetricsScrape scrape =
                    new MetricsScrape(pod.clientFor(endpoint.path("port").asString())
                            .get(endpoint.path("path").asString())
                            .body());
            for (String query : queries) {
                List<MatchResult> selectors = SELECTOR.matcher(query).results().toList();
                assertThat(selectors).as("metrics with a selector in %s", query).isNotEmpty();
                selectors.forEach(selector -> assertSelects(scrape, selector));
            }
        });
    }

    private static void assertSelects(MetricsScrape scrape, MatchResult selector) {
        String series = String.join("\n", scrape.series(selector.group(1)));
        assertThat(series).as(selector.group()).isNotEmpty();
        MATCHER.matcher(selector.group(2))
                .results()
                // Prometheus adds these two itself.
                .filter(label -> !List.of("namespace", "job").contains(label.group(1)))
                .forEach(label -> assertThat(series)
                        .as(selector.group())
                        .contains(label.group(2).equals("=") ? label.group() : label.group(1) + "="));
    }
}
