package io.drover.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;

/** The base class of tests that call the shared Drover, with scripted providers behind it. */
public abstract class GatewayTest {
    protected final CapturedConsole output = new CapturedConsole();
    protected final RunningDrover drover = RunningDrover.shared();
    protected final TestClient client = drover.client();
    protected final TestClient admin = drover.admin();

    private final Map<String, ScriptedProvider> providers = new HashMap<>();
    private final MetricsScrape initialMetrics = drover.scrape();

    /** Returns a provider that belongs to this test. In {@link #configure}, {@code <name>} stands for its URL. */
    protected final ScriptedProvider provider(String name) {
        return providers.computeIfAbsent(name, unused -> new ScriptedProvider());
    }

    /** Reloads Drover with these settings, which are the YAML that belongs under {@code drover:}. */
    protected final void configure(String settings) {
        drover.configure(withUrls(settings));
    }

    /**
     * Configures one provider {@code p} of this type and one model {@code m}, which the provider knows as {@code
     * upstream}.
     */
    protected final ScriptedProvider serve(String type, String... moreSettings) {
        configure("""
                providers: [{name: p, type: %s, base-url: <p>, api-keys: [provider-secret]}]
                models: [{name: m, deployments: [{provider: p, model: upstream}], price: {input: 2, output: 10}}]
                """.formatted(type) + String.join("\n", moreSettings));
        return provider("p");
    }

    protected final String withUrls(String settings) {
        return Pattern.compile("<([\\w-]+)>")
                .matcher(settings)
                .replaceAll(name -> provider(name.group(1)).url());
    }

    /** Returns how much {@link MetricsScrape#sum} has increased since this test began. */
    protected final double metricIncrease(String name, String... labels) {
        return drover.scrape().sum(name, labels) - initialMetrics.sum(name, labels);
    }

    /**
     * Waits for a metric to reach this increase. A call is metered just after its caller has received the last byte.
     */
    protected final void awaitMetricIncrease(double increase, String name, String... labels) {
        await().untilAsserted(() -> assertThat(metricIncrease(name, labels))
                .as("%s%s", name, List.of(labels))
                .isCloseTo(increase, within(1e-9)));
    }

    protected final void awaitNoBytesInFlight() {
        await().untilAsserted(() -> assertThat(drover.scrape().sum("drover_request_bytes_in_flight"))
                .isZero());
    }

    /**
     * Removes the test's deployments, and with them their breakers and quotas. The limits of client keys survive a
     * reload, so a test must give a limited key a unique name.
     */
    @AfterEach
    final void resetProviders() {
        providers.values().forEach(ScriptedProvider::close);
        drover.configure(RunningDrover.IDLE_SETTINGS);
    }
}
