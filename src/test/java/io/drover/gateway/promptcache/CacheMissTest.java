package io.drover.gateway.promptcache;

import static io.drover.testing.AgentTurn.MARK;
import static io.drover.testing.AgentTurn.READ;
import static io.drover.testing.AgentTurn.UNCACHED;
import static io.drover.testing.AgentTurn.WRITTEN;
import static io.drover.testing.AgentTurn.reply;
import static io.drover.testing.AgentTurn.request;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.AgentTurn;
import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.RunningDrover;
import io.drover.testing.Script;
import io.drover.testing.TestClient;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class CacheMissTest extends GatewayTest {

    private final String sessionId = UUID.randomUUID().toString();
    private final TestClient session = client.header("x-drover-session", sessionId);

    @BeforeEach
    void oneModel() {
        configure(AgentTurn.SETTINGS);
    }

    @ParameterizedTest
    @CsvSource({
        "TOOL,tools_changed",
        "SYSTEM,system_changed",
        "ANSWER 1,history_changed",
        "QUESTION 1,history_changed",
        "nothing,unknown"
    })
    void aMissIsPutDownToWhatChanged(String changed, String cause) {
        send(request(2), WRITTEN);

        assertThat(missOf(request(3).replace(changed, "other"), WRITTEN)).isEqualTo(cause + " 0.0345");
        awaitMetricIncrease(0.0345, "drover_prompt_cache_wasted_usd_total", "cause=" + cause);
    }

    @Test
    void aHitIsNoMissAndAPartialHitWastesOnlyWhatWasNotRead() {
        send(request(1), WRITTEN);

        assertThat(missOf(request(2), READ)).isEmpty();
        assertThat(missOf(request(3).replace("ANSWER 1", "cut"), reply(10, 8020, 3000)))
                .isEqualTo("history_changed 0.0069");
    }

    @Test
    void subAgentsAndSideCallsAreNoMissesAndDoNotHideTheMainConversation() {
        UnaryOperator<String> subAgent =
                text -> text.replace("SYSTEM", "explore").replace("QUESTION", "task");
        send(request(2), WRITTEN);

        assertThat(missOf(subAgent.apply(request(1)), WRITTEN)).isEmpty();
        assertThat(missOf(request(1).replace("SYSTEM", "write a title"), WRITTEN))
                .isEmpty();
        assertThat(missOf(request(1).replace("QUESTION", "a new topic"), WRITTEN))
                .isEmpty();
        assertThat(missOf(subAgent.apply(request(2)), WRITTEN)).startsWith("unknown");
        assertThat(missOf(request(3).replace("ANSWER 1", "cut"), WRITTEN)).startsWith("history_changed");
    }

    @Test
    void aHistoryWithNoMarkIsUnmarkedUnlessItIsTooShortOrTheModelHasNoCache() {
        send(request(1).replace(MARK, ""), reply(2000, 0, 0));

        assertThat(missOf(request(2).replace(MARK, ""), UNCACHED)).isEmpty();
        assertThat(missOf(request(3).replace(MARK, ""), UNCACHED)).isEqualTo("unmarked 0.027027");

        configure(AgentTurn.SETTINGS.replace(", cache-read: 0.3, cache-write: 3.75", ""));
        assertThat(missOf(request(4).replace(MARK, ""), UNCACHED)).isEmpty();
    }

    @Test
    void aProviderThatCachesUnaskedNeedsNoMarkAndAMissWithNoPriceIsNotFree() {
        configure("""
                providers: [{name: p, type: openai-compatible, base-url: <p>}]
                models: [{name: m, deployments: [{provider: p}]}]
                """);
        IntFunction<Script> reading = tokens -> Script.ok("""
                {"choices":[{"message":{"role":"assistant","content":"Done."},"finish_reason":"stop"}],
                 "usage":{"prompt_tokens":9000,"completion_tokens":5,"prompt_tokens_details":{"cached_tokens":%d}}}""".formatted(tokens));
        TestClient caller = session.header("user-agent", sessionId);
        provider("p").next(reading.apply(0), reading.apply(8960), reading.apply(0));

        List<String> misses = IntStream.of(1, 2, 3)
                .mapToObj(turn -> caller.post("/v1/messages", request(turn).replace(MARK, "")))
                .map(response -> drover.awaitRecord(response).get("cache_miss").toString())
                .toList();

        assertThat(misses).containsExactly("null", "null", "{\"cause\":\"unknown\",\"wasted_usd\":null}");
        assertThat(admin.get("/admin/usage?group_by=client").rows("group", "prompt_cache_misses", "wasted_usd"))
                .contains(sessionId + " 1 null");
    }

    @Test
    void anotherProviderKeyIsAMove() {
        send(request(1), WRITTEN);
        configure(AgentTurn.SETTINGS.replace("[secret]", "[another-secret]"));

        assertThat(missOf(request(2), WRITTEN)).startsWith("moved");
    }

    @Test
    void aSessionBelongsToItsKey() {
        send(request(1), WRITTEN);
        provider("p").next(WRITTEN);

        ClientResponse other = session.key(RunningDrover.ADMIN_KEY).post("/v1/messages", request(2));

        assertThat(drover.awaitRecord(other).get("cache_miss").isNull()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"x-session-id", "x-session-affinity", "prompt_cache_key"})
    void aTranslatedCallIsComparedHoweverItsSessionIsNamed(String name) {
        provider("p").always(WRITTEN);
        boolean inBody = !name.startsWith("x-");
        TestClient caller = inBody ? client : client.header(name, sessionId);
        String template = """
                {"model":"m",%s"messages":[{"role":"system","content":"%s"},{"role":"user","content":"Hi"},
                 {"role":"assistant","content":"Hello"},{"role":"user","content":"Go on"}]}""";
        String member = inBody ? "\"%s\":\"%s\",".formatted(name, sessionId) : "";

        caller.post("/v1/chat/completions", template.formatted(member, "It is 10:00."));
        JsonNode second =
                drover.awaitRecord(caller.post("/v1/chat/completions", template.formatted(member, "It is 10:01.")));

        assertThat(second.get("session").asString()).isEqualTo(sessionId);
        assertThat(second.at("/cache_miss/cause").asString()).isEqualTo("system_changed");
    }

    @Test
    void reportsAndExportsHaveTheWaste() {
        String model = "m-" + sessionId;
        configure(AgentTurn.SETTINGS.replace("name: m,", "name: " + model + ","));
        UnaryOperator<String> named = text -> text.replace("\"m\"", '"' + model + '"');
        send(named.apply(request(1)), WRITTEN);
        send(named.apply(request(2)), WRITTEN);
        send(named.apply(request(3)), WRITTEN);
        missOf(named.apply(request(4).replace("TOOL", "other")), WRITTEN);

        assertThat(admin.get("/admin/usage?group_by=cache_miss&model=" + model).rows("group", "calls", "wasted_usd"))
                .containsExactly("unknown 2 0.069", "tools_changed 1 0.0345");
        assertThat(admin.get("/admin/usage?group_by=model").rows("group", "calls", "prompt_cache_misses", "wasted_usd"))
                .contains(model + " 4 3 0.1035");
        assertThat(admin.get("/admin/calls?format=csv&session=" + sessionId).body())
                .contains(",cache_miss_cause,cache_miss_wasted_usd", ",tools_changed,0.0345");
    }

    private ClientResponse send(String request, Script reply) {
        provider("p").next(reply);
        ClientResponse response = session.post("/v1/messages", request);
        assertThat(response.status()).isEqualTo(200);
        return response;
    }

    /** Returns the cause and the wasted dollars, or an empty string if the call did not miss. */
    private String missOf(String request, Script reply) {
        JsonNode miss = drover.awaitRecord(send(request, reply)).get("cache_miss");
        return miss.isNull() ? "" : miss.get("cause").asString() + " " + miss.get("wasted_usd");
    }
}
