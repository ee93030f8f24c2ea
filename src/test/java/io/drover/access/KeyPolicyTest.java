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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests that a key's policy restricts its models, providers, rates, addresses and priority. */
class KeyPolicyTest extends GatewayTest {
    @Test
    void allowedModelsAndProvidersAlsoRestrictFallbacks() {
        configure("""
            providers:
              - {name: eu, type: openai, base-url: <eu>, api-keys: [k]}
              - {name: us, type: openai, base-url: <us>, api-keys: [k]}
            models:
              - {name: m, deployments: [{provider: eu}], fallbacks: [far]}
              - {name: far, deployments: [{provider: us}]}
            """);
        provider("eu").always(Script.status(404, "{\"error\":{\"code\":\"model_not_found\"}}"));
        TestClient european =
                drover.issueKey("'name': 'european', 'providers': ['EU']").client();

        assertThat(european.chat("m").status()).isEqualTo(502);
        assertThat(european.chat("far").status()).isEqualTo(403);
        assertThat(drover.issueKey("'name': 'narrow', 'models': ['m']")
                        .client()
                        .chat("m")
                        .status())
                .isEqualTo(502);
        assertThat(provider("us").requests()).isEmpty();
        assertThat(client.chat("m").header("x-drover-provider")).isEqualTo("us");
    }

    @ParameterizedTest
    @CsvSource({"rpm, requests per minute", "tpm, tokens per minute"})
    void aCallPastARateIsRefusedAtOnce(String limit, String words) {
        ScriptedProvider provider = serve("openai");
        TestClient limited =
                drover.issueKey("'name': 'limited', '" + limit + "': 1").client();
        limited.chat("m");

        ClientResponse refused = limited.chat("m");

        assertThat(refused.toString()).startsWith("429").contains("The key limited", words);
        assertThat(refused.header("retry-after")).asInt().isPositive();
        assertThat(provider.requests()).hasSize(1);
    }

    @Test
    void aDisconnectFreesTheCallsConcurrencySlot() {
        serve("openai").next(Script.stream(Sample.CHAT.opening()).stall());
        TestClient single =
                drover.issueKey("'name': 'single', 'max_concurrent': 1").client();
        OpenStream open = single.stream(Sample.CHAT, "m");
        open.readUntil("Hello");
        assertThat(single.chat("m").toString()).startsWith("429").contains("calls at once");

        open.hangUp();

        await().until(() -> single.chat("m").status() == 200);
    }

    @Test
    void aTeamsLimitIsSharedInAnyLetterCaseAndItsRefusalCostsTheKeyNothing() {
        serve("openai", "teams: [{name: Sharers, rpm: 1}]");
        drover.issueKey("'name': 'first', 'team': 'sharers'").client().chat("m");
        IssuedKey second = drover.issueKey("'name': 'second', 'team': 'SHARERS', 'rpm': 1");

        assertThat(second.client().chat("m").toString()).startsWith("429").contains("The team Sharers");

        second.patch("'team': null");
        assertThat(second.client().chat("m").status()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        []                         | 10.1.2.3              | 403
        [127.0.0.1]                | 10.1.2.3              | 200
        [127.0.0.1]                | 10.1.2.3:4711         | 200
        [127.0.0.1]                | [2001:db8::1]:4711    | 200
        [127.0.0.1]                | 10.1.2.3, 192.0.2.7   | 403
        [127.0.0.1, 192.0.2.0/24]  | 10.1.2.3, 192.0.2.7   | 200
        [127.0.0.1]                | 10.1.2.3, unknown     | 403
        """)
    void aForwardedAddressIsBelievedOnlyAsFarAsItsProxiesAreTrusted(String proxies, String forwarded, int status) {
        serve("openai", "trusted-proxies: " + proxies);
        TestClient restricted = drover.issueKey("'name': 'placed', 'allowed_ips': ['10.0.0.0/8', '2001:db8::/32']")
                .client()
                .header("x-forwarded-for", forwarded);

        assertThat(restricted.chat("m").status()).isEqualTo(status);
        assertThat(restricted.get("/v1/models").status()).isEqualTo(status);
    }

    @Test
    void aKeyCannotClaimMoreUrgencyThanItsBestPriority() {
        configure("""
            providers: [{name: p, type: openai, base-url: <p>, api-keys: [k]}]
            models: [{name: m, deployments: [{provider: p, max-concurrent: 1}]}]
            resilience: {queue-timeout: 5m}
            """);
        Gate queued = new Gate();
        provider("p").next(Script.status(200).waitFor(queued).send(Sample.CHAT.reply()));
        ask(client, "running");
        provider("p").request(0);
        TestClient lowPriority =
                drover.issueKey("'name': 'humble', 'best_priority': 5").client();
        ask(lowPriority.header("x-drover-priority", "1"), "capped");
        awaitMetricIncrease(1, "drover_queue_waiting");
        ask(client, "ordinary");
        awaitMetricIncrease(2, "drover_queue_waiting");

        queued.open();

        assertThat(provider("p").request(1).body()).contains("ordinary");
        assertThat(provider("p").request(2).body()).contains("capped");
    }

    private static void ask(TestClient caller, String words) {
        caller.open("/v1/chat/completions", Sample.CHAT.request("m", false).replace("Say hello", words));
    }
}
