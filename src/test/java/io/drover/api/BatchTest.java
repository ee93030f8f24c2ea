package io.drover.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.dialect.json.Json;
import io.drover.testing.ClientResponse;
import io.drover.testing.Gate;
import io.drover.testing.GatewayTest;
import io.drover.testing.IssuedKey;
import io.drover.testing.OpenStream;
import io.drover.testing.ReceivedRequest;
import io.drover.testing.RunningDrover;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Tests {@code /v1/batch}: its results, limits and billing. */
class BatchTest extends GatewayTest {

    private static final String ENTRY = Sample.CHAT.request("m", false);

    @Test
    void resultsKeepTheirOrderAndAFailureIsItsEntrysAlone() {
        Gate gate = new Gate();
        ScriptedProvider provider = serve("openai")
                .always(request -> request.body().contains("slow")
                        ? Script.status(200)
                                .waitFor(gate)
                                .send(Sample.CHAT.reply().replace("Hello", "Slow"))
                        : request.body().contains("wrong")
                                ? Script.status(400, "<html>\"No\"</html>")
                                : Sample.answer(request));

        OpenStream batch = client.open(
                "/v1/batch",
                batch(
                        "parallel",
                        List.of(
                                ENTRY.replace("hello", "slow"),
                                Sample.CHAT.request("auto", false),
                                Sample.CHAT.request("nobody", false),
                                Sample.CHAT.request("m", true),
                                "\"text\"",
                                "7",
                                ENTRY.replace("hello", "wrong"))));
        provider.request(2);
        awaitMetricIncrease(6, "drover_calls_total");
        gate.open();

        JsonNode results = Json.MAPPER.readTree(batch.readAll()).path("results");
        assertThat(results)
                .extracting(result -> result.path("status").asInt())
                .containsExactly(200, 200, 404, 400, 400, 400, 400);
        assertThat(results.at("/0/body/choices/0/message/content").asString()).isEqualTo("Slow wörld");
        assertThat(results.at("/3/body/error/message").asString()).contains("cannot be streamed");
    }

    @Test
    void ofJoinedKeysOneWithAFreeSlotTakesTheBatch() {
        ScriptedProvider provider = serve("openai").next(Script.status(200).stall());
        IssuedKey busy = drover.issueKey("'name': 'batch-busy', 'max_concurrent': 1");
        IssuedKey free = drover.issueKey("'name': 'batch-free', 'max_concurrent': 1");
        OpenStream held = busy.client().stream(Sample.CHAT, "m");
        provider.request(0);
        TestClient joined = drover.anonymous().key(busy.secret() + "," + free.secret());

        // The batch is sent twice, because joined keys take turns at being first.
        for (int turn = 0; turn < 2; turn++) {
            JsonNode results = joined.post("/v1/batch", copies("parallel", 1)).json();
            assertThat(drover.awaitRecord(results.at("/results/0/call_id").asString())
                            .path("key")
                            .asString())
                    .isEqualTo("batch-free");
        }

        held.hangUp();
        awaitMetricIncrease(3, "drover_calls_total");
        awaitNoBytesInFlight();
    }

    @Test
    void anEntryThatFallsToAnotherJoinedKeyNeedsASlotOfThatKey() {
        ScriptedProvider provider = serve("openai");
        IssuedKey paced = drover.issueKey("'name': 'batch-paced', 'rpm': 1");
        IssuedKey busy = drover.issueKey("'name': 'batch-occupied', 'max_concurrent': 1");
        assertThat(paced.client().chat("m").status()).isEqualTo(200);
        provider.next(Script.status(200).stall());

        try (OpenStream held = busy.client().stream(Sample.CHAT, "m")) {
            provider.request(1);
            ClientResponse batch = drover.anonymous()
                    .key(paced.secret() + "," + busy.secret())
                    .post("/v1/batch", copies("parallel", 2));

            assertThat(batch.json().path("results"))
                    .map(result -> result.path("status").asInt())
                    .containsExactly(429, 429);
            assertThat(held.hasHead()).isFalse();
        }
    }

    @Test
    void anEntryThatFallsToAnotherKeyOfTheSameTeamRunsInTheBatchsTeamSlot() {
        serve("openai", "teams: [{name: narrow, max-concurrent: 1}]");
        IssuedKey first = drover.issueKey("'name': 'narrow-first', 'team': 'narrow', 'rpm': 1");
        IssuedKey second = drover.issueKey("'name': 'narrow-second', 'team': 'narrow', 'rpm': 1");

        ClientResponse batch = drover.anonymous()
                .key(first.secret() + "," + second.secret())
                .post("/v1/batch", copies("sequential", 2));

        assertThat(batch.json().path("results"))
                .map(result -> result.path("status").asInt())
                .containsExactly(200, 200);
    }

    @Test
    void eachEntryIsBilledAsACallOfItsOwn() {
        serve("openai");

        JsonNode results =
                client.post("/v1/batch", copies("parallel", 2)).json().path("results");

        assertThat(results.findValuesAsString("call_id")).hasSize(2).doesNotHaveDuplicates();
        assertThat(results.at("/1/cost_usd").decimalValue()).isEqualByComparingTo("0.00007");
        awaitMetricIncrease(0.00014, "drover_cost_usd_total");
        JsonNode row = await().until(
                        () -> admin.get(
                                "/admin/calls/" + results.at("/1/call_id").asString()),
                        found -> found.status() == 200)
                .json();
        assertThat(row.path("key").asString()).isEqualTo("tester");
    }

    @ParameterizedTest
    @CsvSource({"parallel, 8", "sequential, 1"})
    void aBatchTakesOneSlotLimitsItsConcurrencyAndReleasesAllWhenItsCallerDisconnects(
            String strategy, int concurrency) {
        ScriptedProvider provider = serve("openai", limited("max-concurrent: 1"))
                .always(Script.status(200).stall());

        OpenStream batch = client.open("/v1/batch", copies(strategy, 20));
        provider.request(concurrency - 1);
        assertThat(client.chat("m").status()).isEqualTo(429);
        assertThat(client.post("/v1/batch", copies(strategy, 1)).status()).isEqualTo(429);
        batch.hangUp();

        await().until(() -> provider.requests().stream().allMatch(ReceivedRequest::closedByGateway));
        awaitNoBytesInFlight();
        assertThat(provider.requests()).hasSize(concurrency);
        provider.always(Sample::answer);
        await().until(() -> client.chat("m").status() == 200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"error\":", "{} {}", "{\"error\":\"\\q\"}"})
    void anErrorThatOnlyBeginsAsAnObjectLeavesTheResultsValidJson(String error) {
        serve("openai").always(Script.status(400, error));

        ClientResponse answer = client.post("/v1/batch", batch("parallel", List.of(ENTRY)));

        assertThat(answer.json().at("/results/0/status").asInt()).isEqualTo(400);
    }

    @Test
    void eachEntryCountsAgainstTheKeysRate() {
        serve("openai", limited("rpm: 2"));

        assertThat(statuses(copies("sequential", 3))).containsExactly(200, 200, 429);
    }

    @Test
    void entriesAreNotRunOnceTheResultsAreTooLarge() {
        ScriptedProvider provider = serve("openai", "max-reply-size: 4KB")
                .always(Script.ok(Sample.CHAT.reply().replace("Hello", "x".repeat(3000))));

        assertThat(statuses(copies("sequential", 3))).containsExactly(200, 200, 413);
        assertThat(provider.requests()).hasSize(2);
    }

    @Test
    void aBatchHasAtMostTwoHundredEntries() {
        serve("openai");

        assertThat(statuses(batch("parallel", Collections.nCopies(200, "{}")))).hasSize(200);
        assertThat(client.post("/v1/batch", copies("parallel", 201)).error()).contains("at most 200");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ''                                   | requests must be a list
        {"requests":[]}                      | requests must be a list
        {"requests":{"model":"m"}}           | requests must be a list
        {"requests":[{}],"strategy":"random"} | strategy must be
        {"requests":[{}],"stratgy":"parallel"} | stratgy is not a field
        {"requests":[{}                      | not valid JSON
        {"requests":[{}]} {}                 | more text
        """)
    void aMalformedBatchIsRefusedWhole(String body, String complaint) {
        ClientResponse answer = client.post("/v1/batch", body);

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.error()).contains(complaint);
    }

    private List<Integer> statuses(String batch) {
        return client.post("/v1/batch", batch)
                .json()
                .path("results")
                .valueStream()
                .map(result -> result.path("status").asInt())
                .toList();
    }

    private static String limited(String limit) {
        return "keys: [{name: batch-%s, secret: %s, %s}]".formatted(UUID.randomUUID(), RunningDrover.CLIENT_KEY, limit);
    }

    private static String copies(String strategy, int count) {
        return batch(strategy, Collections.nCopies(count, ENTRY));
    }

    private static String batch(String strategy, List<String> entries) {
        return "{\"strategy\":\"%s\",\"requests\":[%s]}".formatted(strategy, String.join(",", entries));
    }
}
