package io.drover.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.common.Ids;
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
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Tests that a Responses call can continue stored state on any model, and only its own key's. */
class StoredResponsesTest extends GatewayTest {
    private static final String THINKING_REPLY = """
            {"id":"msg_1","type":"message","role":"assistant","model":"upstream","stop_reason":"end_turn",
             "content":[{"type":"thinking","thinking":"Hm","signature":"sealed"},{"type":"text","text":"Hello"}],
             "usage":{"input_tokens":10,"output_tokens":5}}""";

    private final AtomicInteger issuedIds = new AtomicInteger();
    private final String idPrefix = Ids.next("");

    @Test
    void aChainOnClaudeCarriesItsTurnsAndItsReasoning() {
        ScriptedProvider claude = serve("anthropic").next(Script.ok(THINKING_REPLY));
        String first = idOf(respond(client, "'input':'One','instructions':'Only now'"));
        OpenStream stream = client.open("/v1/responses", body("m", "'stream':true,'input':'Two'," + after(first)));
        stream.readUntil("response.completed");
        String second = stream.readAll().replaceFirst("(?s).*?\"id\":\"(resp_\\w+)\".*", "$1");

        ClientResponse third = respond(client, "'input':'Three'," + after(second));

        assertThat(third.json().path("previous_response_id").asString()).isEqualTo(second);
        assertThat(third.json().path("store").asBoolean()).isTrue();
        assertThat(claude.request(2).body())
                .containsSubsequence("One", "sealed", "Hello", "Two", "Hello", "Three")
                .doesNotContain("Only now");
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void everyEventOfATranslatedStreamSaysWhetherItIsStored(boolean store) {
        serve("anthropic");

        String events = client.open("/v1/responses", body("m", "'stream':true,'input':'One','store':" + store))
                .readAll();

        assertThat(events).contains("\"store\":" + store).doesNotContain("\"store\":" + !store);
    }

    @Test
    void aStreamThatWasOpenedByAHeartbeatAnswersToBothItsIds() {
        Gate opened = new Gate();
        ScriptedProvider claude = serve("anthropic", "resilience: {heartbeat: 20ms}")
                .next(Script.stream().waitFor(opened).send(Sample.MESSAGES.events()));
        OpenStream stream = client.open("/v1/responses", body("m", "'stream':true,'input':'One'"));
        stream.readUntil("keepalive");
        opened.open();
        List<String> ids = Pattern.compile("resp_\\w+")
                .matcher(stream.readAll())
                .results()
                .map(id -> id.group())
                .distinct()
                .toList();

        respond(client, "'input':'Two'," + after(ids.get(0)));
        client.send("DELETE", "/v1/responses/" + ids.get(1), "");

        assertThat(claude.request(1).body()).containsSubsequence("One", "Hello", "Two");
        assertThat(client.get("/v1/responses/" + ids.get(0)).status()).isEqualTo(404);
    }

    @Test
    void aCanaryThatMadeAResponseContinuesItOutOfTurn() {
        configure("""
                providers:
                  - {name: usual, type: openai, base-url: <usual>, api-keys: [first-secret]}
                  - {name: trial, type: openai, base-url: <trial>, api-keys: [second-secret]}
                models: [{name: m, deployments: [{provider: usual}, {provider: trial, canary: {percent: 25}}]}]
                """);
        ScriptedProvider trial = provider("trial").always(this::answer);
        String id = await().until(() -> idOf(respond(client, "'input':'One'")), made -> made.contains(idPrefix));

        respond(client, "'input':'Two'," + after(id));

        assertThat(trial.request(1).body()).contains(id);
    }

    @Test
    void theItemsOfAStreamAreKeptEvenIfItsLastEventLeavesThemOut() {
        ScriptedProvider server = serve("openrouter").next(Script.stream("""
                event: response.output_item.done
                data: {"type":"response.output_item.done","item":{"type":"message","role":"assistant","content":"Kept"}}

                event: response.completed
                data: {"type":"response.completed","response":{"id":"resp_bare","status":"completed","output":[]}}

                data: [DONE]

                """));
        client.open("/v1/responses", body("m", "'stream':true,'input':'One'")).readAll();

        respond(client, "'input':'Two'," + after("resp_bare"));

        assertThat(server.request(1).body()).containsSubsequence("One", "Kept", "Two");
    }

    @Test
    void anItemReferenceIsReplacedByItsItem() {
        ScriptedProvider gemini = serve("gemini");
        String item = respond(client, "'input':'One'").json().at("/output/0/id").asString();

        respond(
                client,
                "'input':[{'role':'user','content':'One'}," + reference(item) + ",{'role':'user','content':'Two'}]");

        assertThat(gemini.request(1).body()).containsSubsequence("One", "Hello", "Two");
    }

    @Test
    void aResponseCanBeReadAndListedUntilItIsDeleted() {
        serve("anthropic");
        ClientResponse made = respond(
                client,
                "'metadata':{'a':'b'},'input':[{'role':'user','content':'Ünö'},{'role':'user','content':'Two'}]");
        String path = "/v1/responses/" + idOf(made);

        assertThat(client.get(path).json()).isEqualTo(made.json());
        assertThat(made.json().at("/metadata/a").asString()).isEqualTo("b");
        JsonNode newest =
                client.get(path + "/input_items?limit=1&api-version=1").json();
        JsonNode rest = client.get(
                        path + "/input_items?after=" + newest.path("last_id").asString())
                .json();
        assertThat(newest.at("/data/0/content/0/text").asString()).isEqualTo("Two");
        assertThat(newest.path("has_more").asBoolean()).isTrue();
        assertThat(rest.at("/data/0/content/0/text").asString()).isEqualTo("Ünö");
        assertThat(rest.path("has_more").asBoolean()).isFalse();
        assertThat(client.get(path + "/input_items?limit=101").status()).isEqualTo(400);
        assertThat(client.post(path + "/cancel", "").status()).isEqualTo(400);

        assertThat(client.send("DELETE", path, "").json().path("deleted").asBoolean())
                .isTrue();
        assertThat(client.get(path).status()).isEqualTo(404);
        assertAsksForTheWholeHistory(respond(client, "'input':'And?'," + after(idOf(made))));
        assertThat(respond(
                                client,
                                "'input':["
                                        + reference(
                                                made.json().at("/output/0/id").asString()) + "]")
                        .status())
                .isEqualTo(400);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            responses: {enabled: false} | true
            responses: {}               | false
            responses: {ttl: 1ms}       | true
            responses: {max-size: 1KB}  | true
            """)
    void stateThatIsNotKeptAsksForTheWholeHistory(String settings, boolean store) {
        ScriptedProvider provider = serve("anthropic", settings);
        String id = idOf(respond(client, "'input':'" + "word ".repeat(200) + "','store':" + store));

        await().untilAsserted(() -> assertThat(
                        client.get("/v1/responses/" + id + "/input_items").status())
                .isEqualTo(404));
        assertAsksForTheWholeHistory(respond(client, "'input':'And?'," + after(id)));
        assertAsksForTheWholeHistory(respond(client, "'input':'And?'," + after("resp_unseen")));
        assertThat(provider.requests()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"anthropic, true", "openai, true", "openai, false"})
    void anIdBelongsToItsKeyAndItsTeam(String type, boolean enabled) {
        ScriptedProvider provider =
                serve(type, "responses: {enabled: " + enabled + "}").always(this::answer);
        TestClient owner = drover.issueKey("'name': 'owner', 'team': 'ours'").client();
        TestClient colleague =
                drover.issueKey("'name': 'colleague', 'team': 'ours'").client();
        TestClient stranger =
                drover.issueKey("'name': 'stranger', 'team': 'theirs'").client();
        ClientResponse made = respond(owner, "'input':'One'");
        String path = "/v1/responses/" + idOf(made);
        String item = made.json().at("/output/0/id").asString();

        assertThat(List.of(
                        stranger.get(path),
                        stranger.get(path + "/input_items"),
                        stranger.post(path + "/cancel", ""),
                        stranger.send("DELETE", path, ""),
                        respond(stranger, "'input':'Two','store':false," + after(idOf(made))),
                        respond(stranger, "'input':'Two'," + after(idOf(made)) + "," + after("resp_unseen")),
                        respond(stranger, "'input':[" + reference(item) + "]"),
                        respond(stranger, "'input':[{'id':'" + item + "'}]"),
                        respond(stranger, "'input':[{'id':'" + item + "','role':null}]"),
                        respond(stranger, "'input':[{'id':'" + item + "','signature':'s','file':{'role':'user'}}]"),
                        respond(stranger, "'input':[{'id':'" + item + "','type':'item_reference','type':'message'}]"),
                        respond(stranger, "'input':[{'id':'" + item + "','type':'reasoning','encrypted_content':''}]"),
                        respond(stranger, "'input':[{'id':'" + item + "','type':'reasoning','role':'user'}]"),
                        stranger.post("/v1/conversations", json("{'items':[" + reference(item) + "]}"))))
                .map(ClientResponse::status)
                .containsOnly(404);
        assertThat(provider.requests()).hasSize(1);
        assertThat(respond(colleague, "'input':'Two'," + after(idOf(made))).status())
                .isEqualTo(200);
    }

    @Test
    void theKeyThatHoldsAResponseGetsTheCallersOwnBytesAndItsRequests() {
        ScriptedProvider openai = serveOpenAiThenClaude();
        String id = idOf(respond(client, "'input':'One'"));

        respond(client, "'input':'Two'," + after(id));
        client.get("/v1/responses/" + id + "/input_items?limit=2&key=" + RunningDrover.CLIENT_KEY);
        client.post("/v1/responses/" + id + "/cancel", "");
        openai.next(Script.status(404, "{\"error\":{\"message\":\"Gone\"}}"));

        assertThat(client.get("/v1/responses/" + id).status()).isEqualTo(404);
        assertThat(openai.request(1).body()).isEqualTo(body("m", "'input':'Two'," + after(id)));
        assertThat(openai.request(2).target()).endsWith("/responses/" + id + "/input_items?limit=2");
        assertThat(openai.request(3).target()).endsWith("/responses/" + id + "/cancel");
        assertThat(openai.requests())
                .map(request -> request.header("authorization"))
                .containsOnly(openai.request(0).header("authorization"));
    }

    @Test
    void aChainFailsOverFromOpenAiToClaudeAndComesBack() {
        ScriptedProvider openai = serveOpenAiThenClaude();
        String first = idOf(respond(client, "'input':'One'"));
        openai.always(Script.status(503, "{}"));
        String second = idOf(respond(client, "'input':'Two'," + after(first)));
        openai.always(this::answer);

        respond(client, "'input':'Three'," + after(second));

        assertThat(provider("claude").onlyRequest().body()).containsSubsequence("One", "Hello", "Two");
        assertThat(openai.request(openai.requests().size() - 1).body())
                .containsSubsequence("One", "Hello", "Two", "Hello", "Three")
                .doesNotContain("previous_response_id", "\"id\"");
    }

    @Test
    void aServerThatSpeaksResponsesButStoresNothingGetsTheHistory() {
        ScriptedProvider server = serve("openrouter").always(this::answer);

        respond(client, "'input':'Two'," + after(idOf(respond(client, "'input':'One'"))));

        assertThat(server.request(1).target()).endsWith("/responses");
        assertThat(server.request(1).body())
                .containsSubsequence("One", "Hello", "Two")
                .doesNotContain("previous_response_id");
    }

    @Test
    void aHistoryThatTheCallerSendsWholeIsNotChanged() {
        String reasoning = "{'type':'reasoning','id':'rs_plain','summary':[]}";
        ScriptedProvider server = serve("openrouter")
                .next(Script.ok(json("{'id':'resp_plain','status':'completed','output':[" + reasoning + "]}")));
        respond(client, "'input':'One'");

        respond(client, "'input':[" + reasoning + "]");

        assertThat(server.request(1).body()).contains(json(reasoning));
    }

    @Test
    void aReplyFromTheCacheIsStoredAgain() {
        ScriptedProvider claude = serve("anthropic", "cache: {enabled: true}");
        String path = "/v1/responses/" + idOf(respond(client, "'input':'One'"));
        client.send("DELETE", path, "");

        respond(client, "'input':'One'");

        assertThat(claude.requests()).hasSize(1);
        assertThat(client.get(path + "/input_items").body()).contains("One");
    }

    @Test
    void theHistoryCountsAgainstABudget() {
        ScriptedProvider claude = serve("anthropic");
        String id = idOf(respond(
                drover.issueKey("'name': 'writer', 'team': 'long'").client(),
                "'input':'" + "word ".repeat(20_000) + "'"));
        IssuedKey reader = drover.issueKey("'name': 'reader', 'team': 'long', 'budget': {'usd': 1, 'period': 'total'}");
        claude.next(Script.status(200).stall());

        try (OpenStream call =
                reader.client().open("/v1/responses", body("m", "'input':'Two','max_output_tokens':16," + after(id)))) {
            claude.request(1);
            assertThat(call.hasHead()).isFalse();
            assertThat(reader.me().at("/spend/reserved_usd").asDouble()).isBetween(0.2, 0.3);
        }
    }

    @Test
    void aConversationKeepsItsTurnsAndItsItemsCanBeChanged() {
        ScriptedProvider gemini = serve("gemini");
        String id = idOf(client.post("/v1/conversations", json("{'items':[{'role':'user','content':'Zero'}]}")));
        String path = "/v1/conversations/" + id;
        respond(client, "'input':'One','store':false,'conversation':'" + id + "'");
        String added = client.post(path + "/items", json("{'items':[{'role':'user','content':'Gone'}]}"))
                .json()
                .path("first_id")
                .asString();

        assertThat(client.get(path + "/items/" + added).body()).contains("Gone");
        assertThat(idOf(client.send("DELETE", path + "/items/" + added, ""))).isEqualTo(id);
        assertThat(client.post(path, json("{'metadata':{'a':'b'}}"))
                        .json()
                        .at("/metadata/a")
                        .asString())
                .isEqualTo("b");
        respond(client, "'input':'Two','conversation':{'id':'" + id + "'}");

        assertThat(gemini.request(1).body())
                .containsSubsequence("Zero", "One", "Hello", "Two")
                .doesNotContain("Gone");
        assertThat(client.get(path + "/items?order=asc").json().findValuesAsString("text"))
                .containsExactly("Zero", "One", "Hello wörld", "Two", "Hello wörld");
        assertThat(drover.issueKey("'name': 'outsider'").client().get(path).status())
                .isEqualTo(404);
        assertThat(client.send("DELETE", path, "").status()).isEqualTo(200);
        assertThat(client.get(path).status()).isEqualTo(404);
    }

    @Test
    void aProvidersConversationStaysThereUntilAnotherModelIsAskedFor() {
        ScriptedProvider openai = serveOpenAiThenClaude().next(Script.ok(json("{'id':'conv_" + idPrefix + "'}")));
        String id = idOf(client.post("/v1/conversations", "{}"));
        String named = "'conversation':'" + id + "',";
        respond(client, named + "'input':'One'");
        client.post("/v1/responses", body("claude", named + "'input':'Two'"));
        respond(client, named + "'input':'Three'");

        assertThat(openai.request(1).body()).contains(id);
        assertThat(provider("claude").onlyRequest().body()).containsSubsequence("One", "Hello", "Two");
        assertThat(openai.request(2).body())
                .containsSubsequence("One", "Two", "Three")
                .doesNotContain(id);
    }

    @Test
    void aProviderWithoutConversationsLeavesThemToDrover() {
        serve("openai").next(Script.status(404, "{}"));

        String id = idOf(client.post("/v1/conversations", ""));

        assertThat(idOf(client.get("/v1/conversations/" + id))).isEqualTo(id);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {"[]", "{'items':3}", "{'items':['a']}", "{'metadata':1}", "{"})
    void aMalformedConversationIsRefused(String body) {
        assertThat(client.post("/v1/conversations", json(body)).status()).isEqualTo(400);
    }

    @ParameterizedTest
    @CsvSource({"false", "true"})
    void turnsShareTheirHistoryAndABusyKeyEvictsOnlyItsOwn(boolean durable) {
        serve("anthropic", "responses: {max-size: 800KB, durable: " + durable + "}");
        TestClient quiet = drover.issueKey("'name': 'quiet'").client();
        TestClient busy = drover.issueKey("'name': 'busy'").client();
        String kept = idOf(respond(quiet, "'input':'One'"));
        String first = idOf(respond(busy, "'input':'" + "word ".repeat(20_000) + "'"));
        String last = first;
        for (int turn = 0; turn < 10; turn++) {
            last = idOf(respond(busy, "'input':'More'," + after(last)));
        }
        assertThat(busy.get("/v1/responses/" + first + "/input_items").status()).isEqualTo(200);

        IntStream.range(0, 5).forEach(turn -> respond(busy, "'input':'" + (turn + " word").repeat(20_000) + "'"));

        await().untilAsserted(() ->
                assertThat(busy.get("/v1/responses/" + first).status()).isEqualTo(404));
        assertThat(quiet.get("/v1/responses/" + kept).status()).isEqualTo(200);
    }

    private ScriptedProvider serveOpenAiThenClaude() {
        configure("""
                providers:
                  - {name: openai, type: openai, base-url: <openai>, api-keys: [first-secret, second-secret]}
                  - {name: claude, type: anthropic, base-url: <claude>, api-keys: [third-secret]}
                models:
                  - {name: m, deployments: [{provider: openai}], fallbacks: [claude]}
                  - {name: claude, deployments: [{provider: claude}]}
                """);
        return provider("openai").always(this::answer);
    }

    /** Answers a Responses call with ids that no other test has. */
    private Script answer(ReceivedRequest request) {
        String suffix = idPrefix + issuedIds.incrementAndGet();
        return request.target().contains("/responses")
                ? Script.ok(Sample.RESPONSES
                        .reply()
                        .replace("resp_1", "resp_" + suffix)
                        .replace("msg_1", "msg_" + suffix))
                : Sample.answer(request);
    }

    private static void assertAsksForTheWholeHistory(ClientResponse response) {
        assertThat(response.status()).isEqualTo(400);
        assertThat(response.json().at("/error/code").asString()).isEqualTo("previous_response_not_found");
    }

    private static ClientResponse respond(TestClient caller, String members) {
        return caller.post("/v1/responses", body("m", members));
    }

    private static String idOf(ClientResponse response) {
        assertThat(response.status()).as(response.body()).isEqualTo(200);
        return response.json().path("id").asString();
    }

    private static String after(String id) {
        return "'previous_response_id':'" + id + "'";
    }

    private static String reference(String id) {
        return "{'type':'item_reference','id':'" + id + "'}";
    }

    private static String body(String model, String members) {
        return json("{'model':'" + model + "'," + members + "}");
    }

    private static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }
}
