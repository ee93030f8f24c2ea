package io.drover.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;

/** The base of tests that call the shared Drover, with scripted providers behind it. */
public abstract class GatewayTest {
    protected final CapturedConsole output = new CapturedConsole();
    protected final RunningDrover drover = RunningDrover.shared();
    protected final TestClient client = drover.client();
    protected final TestClient admin = drover.admin();

    private final Map<String, ScriptedProvider> providers = new HashMap<>();
    private final MetricsScrape initialMetrics = drover.scrape();

    /** A provider for this test alone. In {@link #configure}, {@code <name>} stands for its URL. */
    protected final ScriptedProvider provider(String name) {
        return providers.computeIfAbsent(name, unused -> new ScriptedProvider());
    }

    /** Puts in force what would stand under {@code drover:}. */
    protected final void configure(String settings) {
        drover.configure(withUrls(settings));
    }

    /** The simplest set-up: the model {@code m}, which is {@code upstream} at one provider {@code p} of this type. */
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

    /** How much {@link MetricsScrape#sum} has grown in this test. */
    protected final double metricIncrease(String name, String... labels) {
        return drover.scrape().sum(name, labels) - initialMetrics.sum(name, labels);
    }

    /** A call is metered just after its last byte, so its caller has to wait for that. */
    protected final void awaitMetricIncrease(double increase, String name, String... labels) {
        await().untilAsserted(() -> assertThat(metricIncrease(name, labels))
                .as("%s%s", name, List.of(labels))
                .isCloseTo(increase, within(1e-9)));
    }

    protected final void awaitNoBytesInFlight() {
        await().untilAsserted(() -> assertThat(drover.scrape().sum("drover_request_bytes_in_flight"))
                .isZero());
    }

    /** Breakers and quotas go with their deployments. Client keys' limits stay, so name a limited key uniquely. */
    @AfterEach
    final void resetProviders() {
        providers.values().forEach(ScriptedProvider::close);
        drover.configure(RunningDrover.IDLE_SETTINGS);
    }
}
