package io.drover.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.Gate;
import io.drover.testing.GatewayTest;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/**
 * Checks which alerts reach the webhook. Alerts are sent in order, so the arrival of a later alert shows that no other
 * is still pending.
 */
class AlertsTest extends GatewayTest {
    private final ScriptedProvider hook = provider("hook").always(Script.ok("{}"));

    @Test
    void aBudgetIsAnnouncedOnceAt80AndOnceAt100Percent() {
        serve("openai", "alerts: {webhook-url: <hook>/secret}");
        TestClient spender = drover.issueKey("'name': 'spender', 'budget': {'usd': 0.0007, 'period': 'total'}")
                .client();

        IntStream.range(0, 12).forEach(unused -> spender.chat("m"));

        assertThat(alerts())
                .containsExactly(
                        "Drover: The key spender has spent 80% of its budget of $0.0007 in total.",
                        "Drover: The key spender has spent 100% of its budget of $0.0007 in total.");
        assertThat(hook.request(0).target()).isEqualTo("/secret");
    }

    @Test
    void theDailyCostIsAnnouncedOnce() {
        // A dollar a token dwarfs what other tests have spent today.
        configure("""
            providers: [{name: p, type: openai, base-url: <p>, api-keys: [k]}]
            models: [{name: m, deployments: [{provider: p}], price: {input: 1000000, output: 1000000}}]
            alerts: {webhook-url: <hook>, daily-cost-usd: 10000}
            """);
        provider("p").always(Script.ok(Sample.CHAT.reply().replace("\"prompt_tokens\":10", "\"prompt_tokens\":6000")));

        IntStream.range(0, 3).forEach(unused -> client.chat("m"));

        assertThat(alerts()).containsExactly("Drover: Today's cost has passed the threshold of $10000 a day.");
    }

    @Test
    void aBreakerIsAnnouncedWhenItOpensAndClosesButNotWhenAProbeFails() {
        serve(
                        "openai",
                        "alerts: {webhook-url: <hook>}",
                        "resilience: {attempts: 1, breaker: {failures: 1, open-for: 50ms, half-open-calls: 1}}")
                .next(Script.status(500, "{}"), Script.status(500, "{}"));

        await().until(() -> client.chat("m").status() == 200);

        assertThat(alerts())
                .satisfiesExactly(
                        first -> assertThat(first).contains("m@p opened"),
                        second -> assertThat(second).contains("m@p closed"));
    }

    @ParameterizedTest
    @CsvSource({"401, the provider refused it", "402, out of money"})
    void aProviderKeyIsAnnouncedOnceAndNotShown(int status, String words) {
        configure("""
            providers: [{name: p, type: openai, base-url: <p>, api-keys: [alerted-%d]}]
            models: [{name: m, deployments: [{provider: p}]}]
            resilience: {breaker: {open-for: 20ms}}
            alerts: {webhook-url: <hook>}
            """.formatted(status));
        provider("p").always(Script.status(status, "{}"));

        await().until(() ->
                client.chat("m").status() == 502 && provider("p").requests().size() > 1);

        assertThat(alerts()).singleElement().asString().contains(words).doesNotContain("alerted-");
    }

    @Test
    void aCanarysRollbackIsAnnouncedOnce() {
        configure("""
            providers:
              - {name: old, type: openai, base-url: <old>, api-keys: [k]}
              - {name: new, type: openai, base-url: <new>, api-keys: [k]}
            models: [{name: m, deployments: [{provider: old}, {provider: new, canary: {percent: 100, min-calls: 2}}]}]
            alerts: {webhook-url: <hook>}
            """);
        provider("new").always(Script.status(500, "{}"));

        IntStream.range(0, 4).forEach(unused -> client.chat("m"));

        assertThat(alerts()).singleElement().asString().contains("canary m@new", "rolled back");
    }

    @Test
    void aKeysNamePingsNobodyInSlackOrDiscord() {
        serve("openai", "alerts: {webhook-url: <hook>}");

        spendAllOf("<!channel> <@U1> @everyone @here");

        JsonNode payload = hook.request(0).json();
        for (String field : List.of("text", "content")) {
            assertThat(payload.path(field).asString())
                    .contains("everyone")
                    .doesNotContain("<!", "<@", "@everyone", "@here");
        }
        assertThat(payload.path("allowed_mentions").toString()).isEqualTo("{\"parse\":[]}");
    }

    @Test
    void aWebhookInTroubleHoldsUpNoCallIsTriedAgainAndIsNeverQuoted() {
        Gate answered = new Gate();
        hook.next(Script.status(503).waitFor(answered), Script.status(404, "{}"));
        serve("openai", "alerts: {webhook-url: <hook>/hush}");

        spendAllOf("patient");
        hook.request(0);
        assertThat(client.chat("m").status()).isEqualTo(200);
        answered.open();

        assertThat(output.awaitLine("The alert webhook did not take"))
                .contains("patient", "404")
                .doesNotContain("hush");
        assertThat(hook.requests()).hasSize(2);
    }

    /**
     * Returns all alerts so far. It raises one more alert and waits for that, to be sure that the others have arrived.
     */
    private List<String> alerts() {
        serve("anthropic", "alerts: {webhook-url: <hook>}");
        provider("p").always(Sample::answer);
        spendAllOf("the-last");
        await().until(() ->
                hook.requests().stream().anyMatch(request -> request.body().contains("the-last")));
        return hook.requests().stream()
                .map(request -> request.json().path("text").asString())
                .filter(text -> !text.contains("the-last"))
                .toList();
    }

    private void spendAllOf(String name) {
        drover.issueKey("'name': '" + name + "', 'budget': {'usd': 0.00001, 'period': 'total'}")
                .client()
                .chat("m");
    }
}
