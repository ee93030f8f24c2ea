package io.drover.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.IssuedKey;
import io.drover.testing.NoonClock;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.TestClient;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Checks what the ledger says about why a call failed or went elsewhere, and that such a call can be found. */
class FailedCallsTest extends GatewayTest {
    private static final Script OVERLOADED = Script.status(503, "{\"error\":{\"message\":\"Overloaded.\"}}");

    @BeforeEach
    void aModelWithAStandbyAndAFallback() {
        configure(settings(""));
    }

    @Test
    void aFailedCallNamesTheModelAskedForAndTheProviderWhoseFailureTheCallerGot() {
        provider("a")
                .always(Script.status(
                        404, "{\"error\":{\"code\":\"model_not_found\",\"message\":\"No such model.\"}}"));
        provider("b")
                .always(Script.status(404, "{\"error\":{\"code\":\"model_not_found\",\"message\":\"None here.\"}}"));
        provider("c").always(Script.status(401, "{\"error\":{\"message\":\"Wrong key.\"}}"));

        ClientResponse response = client.chat("m");

        assertThat(response.error()).startsWith("m at b");
        JsonNode call = drover.awaitRecord(response);
        assertThat(call.path("attempts").findValuesAsString("provider")).containsExactly("a", "b", "c");
        assertThat(fields(call, "outcome", "model", "provider", "error_message"))
                .isEqualTo("model_missing m b ");
    }

    @Test
    void aCallIsFoundByTheRequestIdOfAnyAttempt() {
        provider("a").next(Script.status(503, "{}").header("x-request-id", "req-lost"));
        provider("b").next(Script.ok(Sample.CHAT.reply()).header("x-request-id", "req-won"));

        String id = drover.awaitRecord(client.chat("m")).path("id").asString();

        assertThat(admin.get("/admin/calls?provider_request_id=req-lost").rows("id"))
                .containsExactly(id);
        assertThat(admin.get("/admin/calls?provider_request_id=req-won&model=m").rows("id"))
                .containsExactly(id);
        assertThat(admin.get("/admin/calls?provider_request_id=req-won&outcome=failed")
                        .rows("id"))
                .isEmpty();
    }

    @Test
    void anOpenBreakerAndADisabledDeploymentAreToldApart() {
        provider("a").always(OVERLOADED);
        assertThat(skipped(client.chat("m"))).isEmpty();
        admin.post("/admin/deployments/m@b/disable", "");

        assertThat(skipped(client.chat("m"))).containsExactly("m a breaker", "m b disabled");
    }

    @Test
    void aKeyInCooldownAndASpentQuotaAreListed() {
        provider("a").always(Script.status(401, "{\"error\":{\"message\":\"Wrong key.\"}}"));
        provider("b").always(Script.status(429, "{}").header("retry-after", "600"));
        client.chat("m");

        assertThat(skipped(client.chat("m"))).containsExactly("m a cooldown", "m b quota");
    }

    @Test
    void anIneligibleFallbackIsListedOnlyIfItWasNeeded() {
        TestClient caller =
                drover.issueKey("'name': 'only-b', 'providers': ['b']").client();
        assertThat(skipped(caller.chat("m"))).containsExactly("m a ineligible");

        provider("b").always(OVERLOADED);

        assertThat(skipped(caller.chat("m"))).containsExactly("m a ineligible", "f c ineligible");
    }

    @Test
    void aTargetThatCannotExpressTheRequestIsListed() {
        serve("anthropic");

        ClientResponse refused = client.send(
                "POST",
                "/v1/chat/completions",
                "{'model': 'm', 'messages': [{'role': 'user', 'content': [{'type': 'input_audio', 'input_audio': {'data': 'AAAA', 'format': 'wav'}}]}]}");

        assertThat(skipped(refused)).containsExactly("m p inexpressible");
    }

    @Test
    void aPaidTargetIsListedWhenASpentBudgetKeepsItFromStandingIn() {
        configure("""
                providers: [{name: a, type: openai-compatible, base-url: <a>, api-keys: [one, two]}]
                models:
                  - {name: m, deployments: [{provider: a}], fallbacks: [f], price: {input: 0, output: 0}}
                  - {name: f, deployments: [{provider: a}], price: {input: 2, output: 10}}
                """);
        IssuedKey key = drover.issueKey("'name': 'free-only', 'budget': {'usd': 0, 'period': 'total'}");

        assertThat(skipped(key.client().chat("m"))).isEmpty();

        provider("a").always(OVERLOADED);

        assertThat(skipped(key.client().chat("m"))).containsExactly("f a budget_spent");
    }

    @Test
    void tenSkippedTargetsAreListedAtMost() {
        configure("""
                providers:
                  - {name: a, type: openai-compatible, base-url: <a>}
                  - {name: b, type: openai-compatible, base-url: <b>}
                models: [{name: m, deployments: [%s]}]
                """.formatted(IntStream.range(0, 15)
                .mapToObj("{provider: a, model: u%d}"::formatted)
                .collect(Collectors.joining(","))));

        ClientResponse refused = drover.issueKey("'name': 'none-of-them', 'providers': ['b']")
                .client()
                .chat("m");

        assertThat(refused.status()).isEqualTo(403);
        assertThat(skipped(refused)).hasSize(10);
    }

    @Test
    void aRefusalKeepsTheModelAskedForAndDroversWordsUnlessMessagesAreOff() {
        TestClient caller = drover.issueKey("'name': 'only-f', 'models': ['f']").client();
        assertThat(fields(drover.awaitRecord(caller.chat("M")), "requested_model", "error_message"))
                .isEqualTo("M This key may not use the model m.");

        configure(settings("keep-provider-messages: false"));

        assertThat(drover.awaitRecord(caller.chat("M")).path("error_message").asString())
                .isEmpty();
    }

    @Test
    void aRevokedKeysRefusalIsFoundByItsCallIdButAFloodOfThemGetsFewRows() {
        IssuedKey key = drover.issueKey("'name': 'withdrawn'");
        key.revoke();
        TestClient caller = key.client().header("x-drover-session", "chosen-by-the-holder");

        ClientResponse refused = caller.chat("m");

        assertThat(refused.error()).isEqualTo("The key is wrong, expired or revoked.");
        assertThat(fields(drover.awaitRecord(refused), "status", "key_id", "session", "error_message"))
                .isEqualTo("401 " + key.id() + "  The key has been revoked.");
        assertThat(IntStream.range(1, 150).map(n -> caller.chat("m").status())).containsOnly(401);
        await().untilAsserted(
                        () -> assertThat(admin.get("/admin/usage?group_by=key").rows("group", "errors"))
                                .contains("withdrawn 150"));
        assertThat(admin.get("/admin/calls?limit=1000&key_id=" + key.id()).rows("id"))
                .hasSizeBetween(100, 102);
    }

    @Test
    void anExpiredKeysRefusalIsRecordedButAnUnknownKeysIsNot() {
        Instant expiry = NoonClock.now().plusSeconds(2).truncatedTo(ChronoUnit.SECONDS);
        IssuedKey key = drover.issueKey("'name': 'short-lived', 'expires_at': '" + expiry + "'");
        String unknown = client.key("drv-never-issued").chat("m").header("x-drover-call-id");

        ClientResponse refused = await().until(() -> key.client().chat("absent"), response -> response.status() == 401);

        assertThat(drover.awaitRecord(refused).path("error_message").asString())
                .isEqualTo("The key expired at " + expiry + ".");
        assertThat(admin.get("/admin/calls/" + unknown).status()).isEqualTo(404);
    }

    @Test
    void aSearchThatMakesNoSenseIsRefused() {
        assertThat(admin.get("/admin/calls?outcome=broken").error()).startsWith("outcome must be one of ok, failed");
        assertThat(admin.get("/admin/calls?min_latency_ms=1.5").error())
                .startsWith("min_latency_ms must be a whole number");
    }

    /** The provider keys are new each time, because a key's cooldown survives a reload. */
    private static String settings(String more) {
        return """
                providers:
                  - {name: a, type: openai-compatible, base-url: <a>, api-keys: [secret-a-%1$s]}
                  - {name: b, type: openai-compatible, base-url: <b>, api-keys: [secret-b-%1$s]}
                  - {name: c, type: openai-compatible, base-url: <c>, api-keys: [secret-c-%1$s]}
                models:
                  - {name: m, deployments: [{provider: a}, {provider: b, weight: 0}], fallbacks: [f]}
                  - {name: f, deployments: [{provider: c}]}
                resilience: {breaker: {failures: 1, open-for: 5m}}
                """.formatted(UUID.randomUUID()) + more;
    }

    private List<String> skipped(ClientResponse response) {
        return drover.awaitRecord(response)
                .path("skipped")
                .valueStream()
                .map(target -> fields(target, "model", "provider", "reason"))
                .toList();
    }

    private static String fields(JsonNode node, String... names) {
        return Stream.of(names).map(name -> node.path(name).asString()).collect(Collectors.joining(" "));
    }
}
