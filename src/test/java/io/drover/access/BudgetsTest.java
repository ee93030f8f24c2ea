package io.drover.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.ClientResponse;
import io.drover.testing.Gate;
import io.drover.testing.GatewayTest;
import io.drover.testing.IssuedKey;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests the budgets of keys and teams. Each completed call here costs $0.00007. */
class BudgetsTest extends GatewayTest {
    @Test
    void aSpentBudgetIsA402UntilItIsRaised() {
        ScriptedProvider provider = serve("openai");
        IssuedKey key = withBudget("0.00014");
        key.client().chat("m");
        key.client().chat("m");

        ClientResponse refused = key.client().chat("m");

        assertThat(refused.toString()).startsWith("402").contains("$0.00014 in total", "does not renew");
        assertThat(refused.header("x-should-retry")).isEqualTo("false");
        assertThat(provider.requests()).hasSize(2);
        key.patch("'budget': {'usd': 1, 'period': 'total'}");
        assertThat(key.client().chat("m").status()).isEqualTo(200);
    }

    @Test
    void concurrentCallsAreAdmittedUntilTheirReservationsExceedTheBudget() {
        Gate counted = new Gate();
        ScriptedProvider provider = serve("anthropic", "resilience: {queue-timeout: 200ms}")
                .always(Script.status(200).waitFor(counted).send(Sample.MESSAGES.reply()));
        // Each call may write 100 tokens, so it reserves a little over $0.001.
        IssuedKey key = withBudget("0.003");
        List<OpenStream> calls = Stream.generate(
                        () -> key.client().open("/v1/messages", Sample.MESSAGES.request("m", false)))
                .limit(30)
                .toList();
        await().until(() -> calls.stream().filter(OpenStream::hasHead).count()
                        + provider.requests().size()
                == 30);

        assertThat(provider.requests()).hasSize(3);
        assertThat(calls).filteredOn(OpenStream::hasHead).allSatisfy(refused -> {
            assertThat(refused.status()).isEqualTo(429);
            assertThat(refused.readAll()).contains("reserved by calls in flight");
        });
        counted.open();
        calls.forEach(OpenStream::readAll);
        assertThat(key.client().get("/v1/me").body()).contains("\"total_usd\":0.00021,\"reserved_usd\":0,");
    }

    @Test
    void callsWaitForReservationsToSettle() {
        Gate first = new Gate();
        ScriptedProvider provider =
                serve("openai").next(Script.status(200).waitFor(first).send(Sample.CHAT.reply()));
        // With no output cap, one call reserves this whole budget.
        IssuedKey key = withBudget("0.1");
        List<OpenStream> calls = Stream.generate(
                        () -> key.client().open("/v1/chat/completions", Sample.CHAT.request("m", false)))
                .limit(6)
                .toList();
        await().during(Duration.ofMillis(200)).until(() -> provider.requests().size() == 1);

        first.open();

        assertThat(calls).map(OpenStream::status).containsOnly(200);
    }

    @Test
    void aCallThatWaitedIsRefusedIfTheBudgetIsThenSpent() {
        Gate first = new Gate();
        ScriptedProvider provider =
                serve("openai").next(Script.status(200).waitFor(first).send(Sample.CHAT.reply()));
        TestClient capped = withBudget("0.00007").client();
        capped.open("/v1/chat/completions", Sample.CHAT.request("m", false));
        provider.request(0);
        OpenStream second = capped.stream(Sample.CHAT, "m");
        await().during(Duration.ofMillis(200)).until(() -> !second.hasHead());

        first.open();

        assertThat(second.status()).isEqualTo(402);
        assertThat(provider.requests()).hasSize(1);
    }

    @Test
    void aSpentBudgetStillAllowsFreeModels() {
        configure("""
                providers: [{name: p, type: openai, base-url: <p>, api-keys: [k]}]
                models:
                  - {name: free, deployments: [{provider: p}], price: {input: 0, output: 0}, fallbacks: [paid]}
                  - {name: paid, deployments: [{provider: p}], price: {input: 0, output: 1}, fallbacks: [free]}
                routing: {tasks: {qa: [paid, free]}}
                """);
        provider("p").next(Script.status(500, "{}"));
        TestClient spent = withBudget("0").client();

        assertThat(spent.chat("free").status()).isEqualTo(200);
        assertThat(spent.header("x-drover-task", "qa").chat("auto").status()).isEqualTo(200);
        assertThat(spent.chat("paid").status()).isEqualTo(402);
        assertThat(provider("p").requests())
                .map(request -> request.json().path("model").asString())
                .containsOnly("free");
    }

    @Test
    void theRefusalOfAModelWithNoPriceSaysWhoseBudgetItIsAndWhatIsMissing() {
        configure("""
                providers: [{name: p, type: openai, base-url: <p>, api-keys: [k]}]
                models: [{name: m, deployments: [{provider: p}], price: {input: 10}}]
                teams: [{name: careful, budget: {usd: 5, period: total}}]
                """);

        assertThat(drover.issueKey("'name': 'member', 'team': 'careful'")
                        .client()
                        .chat("m")
                        .toString())
                .startsWith("403")
                .contains("The team careful has a budget, and the model m has no price for its output.");
    }

    @Test
    void aFailureCostsNothingAndADisconnectReleasesItsReservation() {
        serve("openai")
                .next(
                        Script.status(400, "{}"),
                        Script.stream(Sample.CHAT.opening()).stall());
        IssuedKey key = withBudget("0.01");
        key.client().chat("m");
        assertThat(key.client().get("/v1/me").body()).contains("\"total_usd\":0,\"reserved_usd\":0,");

        try (OpenStream stream = key.client().stream(Sample.CHAT, "m")) {
            stream.readUntil("Hello");
            assertThat(key.me().at("/spend/reserved_usd").asDouble()).isGreaterThan(0.01);
        }

        await().until(() -> key.me().at("/spend/reserved_usd").asDouble() == 0);
        assertThat(key.me().at("/spend/total_usd").asDouble()).isStrictlyBetween(0.0, 0.001);
    }

    @Test
    void aTeamsBudgetCountsWhatItsKeysSpentBeforeItWasConfigured() {
        serve("openai");
        drover.issueKey("'name': 'early', 'team': 'late-comers'").client().chat("m");
        serve("openai", "teams: [{name: Late-Comers, budget: {usd: 0.00007, period: total}}]");

        ClientResponse refused = drover.issueKey("'name': 'later', 'team': 'late-comers'")
                .client()
                .chat("m");

        assertThat(refused.toString()).startsWith("402").contains("The team Late-Comers");
    }

    @Test
    void aKeyWithABudgetNeverReachesAModelWithNoPrice() {
        configure("""
            providers: [{name: p, type: openai, base-url: <p>, api-keys: [k]}]
            models:
              - {name: priced, deployments: [{provider: p}], price: {input: 1, output: 1}, fallbacks: [unpriced]}
              - {name: unpriced, deployments: [{provider: p}]}
            """);
        provider("p").next(Script.status(404, "{\"error\":{\"code\":\"model_not_found\"}}"));
        TestClient capped = withBudget("5").client();

        assertThat(capped.chat("unpriced").toString()).startsWith("403").contains("no price");
        assertThat(capped.chat("priced").status()).isEqualTo(502);
        assertThat(provider("p").requests()).hasSize(1);
        assertThat(client.chat("unpriced").status()).isEqualTo(200);
    }

    @Test
    void ofJoinedKeysOneWithMoneyLeftPays() {
        serve("openai");
        IssuedKey rich = withBudget("1");
        TestClient both = client.key(withBudget("0").secret() + "," + rich.secret());

        assertThat(List.of(both.chat("m").status(), both.chat("m").status())).containsOnly(200);
        assertThat(rich.me().at("/spend/total_usd").asDouble()).isEqualTo(0.00014);
    }

    @Test
    void countingTokensIsFree() {
        serve("anthropic").next(Script.ok("{\"input_tokens\":9}"));

        assertThat(withBudget("0")
                        .client()
                        .post("/v1/messages/count_tokens", Sample.MESSAGES.request("m", false))
                        .status())
                .isEqualTo(200);
    }

    private IssuedKey withBudget(String usd) {
        return drover.issueKey("'name': 'capped', 'budget': {'usd': " + usd + ", 'period': 'total'}");
    }
}
