package io.drover.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests {@code POST /v1/responses/compact}. */
class ResponsesCompactionTest extends GatewayTest {

    private static final String PATH = "/v1/responses/compact";

    private static final String HISTORY = """
            {"model":"m","tools":[{"type":"function","name":"look","parameters":{"type":"object"}}],"input":[
            {"role":"developer","content":"Be brief."},{"role":"user","content":"What is there?"},
            {"type":"function_call","call_id":"c1","name":"look","arguments":"{}"},
            {"type":"function_call_output","call_id":"c1","output":"A long listing"}]}""";

    private static final String COMPACTED = """
            {"id":"resp_1","object":"response.compaction","output":[{"type":"compaction","encrypted_content":"gAAAAA1"}],
            "usage":{"input_tokens":1000,"output_tokens":100,"total_tokens":1100}}""";

    @ParameterizedTest
    @ValueSource(strings = {"openai", "azure-openai"})
    void aProviderWithTheRouteGetsTheRequestAndItIsBilled(String type) {
        ScriptedProvider provider = serve(type).next(Script.ok(COMPACTED));

        ClientResponse reply = client.post(PATH, HISTORY);

        assertThat(provider.onlyRequest().target()).endsWith("/responses/compact");
        assertThat(provider.onlyRequest().body()).isEqualTo(HISTORY.replace("\"m\"", "\"upstream\""));
        assertThat(reply.body()).isEqualTo(COMPACTED);
        assertThat(new BigDecimal(reply.header("x-drover-cost-usd"))).isEqualByComparingTo("0.003");
    }

    @ParameterizedTest
    @ValueSource(strings = {"anthropic", "gemini", "openai-compatible"})
    void anotherModelWritesASummaryThatAnyModelCanContinueFrom(String type) {
        ScriptedProvider provider = serve(type);

        ClientResponse reply = client.post(PATH, HISTORY);

        assertThat(provider.onlyRequest().body())
                .containsSubsequence("A long listing", "Write a summary")
                .containsIgnoringCase("\"none\"");
        assertThat(reply.json().get("object").asString()).isEqualTo("response.compaction");
        assertThat(reply.json()
                        .get("output")
                        .valueStream()
                        .map(item -> item.path("role").asString(item.get("type").asString())))
                .containsExactly("developer", "user", "compaction");
        assertThat(reply.json().at("/usage/total_tokens").asInt()).isEqualTo(15);
        assertThat(new BigDecimal(reply.header("x-drover-cost-usd"))).isEqualByComparingTo("0.00007");

        for (String next : List.of(type, "openai")) {
            serve(next);
            assertThat(client.post(
                                    "/v1/responses",
                                    "{\"model\":\"m\",\"input\":" + reply.json().get("output") + "}")
                            .status())
                    .isEqualTo(200);
            assertThat(provider.request(provider.requests().size() - 1).body())
                    .containsSubsequence("What is there?", "replaced by this summary", "Hello wörld")
                    .doesNotContain("A long listing", "compaction", "_drv");
        }
    }

    @Test
    void aStoredResponseCanBeCompacted() {
        ScriptedProvider provider = serve("anthropic");
        String stored = client.call(Sample.RESPONSES, "m").json().get("id").asString();

        ClientResponse reply = client.send("POST", PATH, "{'model':'m','previous_response_id':'" + stored + "'}");

        assertThat(reply.json().at("/output/0/content/0/text").asString()).isEqualTo("Say hello");
        assertThat(provider.request(1).body()).containsSubsequence("Say hello", "Hello wörld", "Write a summary");
    }

    @Test
    void longUserMessagesAreLeftToTheSummary() {
        serve("anthropic");

        ClientResponse reply = client.post(PATH, HISTORY.replace("What is there?", "word ".repeat(10_000)));

        assertThat(reply.json().get("output")).hasSize(2);
    }

    @Test
    void aSummaryThatWasCutShortIsNoCompactionButIsBilled() {
        serve("anthropic").always(Script.ok(Sample.MESSAGES.reply().replace("end_turn", "max_tokens")));

        ClientResponse reply = client.post(PATH, HISTORY);

        assertThat(reply.error()).contains("no complete summary");
        assertThat(drover.awaitRecord(reply).get("output_tokens").asInt()).isEqualTo(5);
    }

    @Test
    void aFallbackSummarizesWhenTheProviderWithTheRouteIsDown() {
        configure("""
                providers: [{name: a, type: openai, base-url: <a>, api-keys: [k]}, {name: b, type: anthropic, base-url: <b>, api-keys: [k]}]
                models: [{name: m, deployments: [{provider: a}], fallbacks: [other]}, {name: other, deployments: [{provider: b}]}]
                """);
        provider("a").always(Script.status(500, "{}"));

        ClientResponse reply = client.post(PATH, HISTORY);

        assertThat(reply.header("x-drover-model")).isEqualTo("other");
        assertThat(reply.json().at("/output/2/type").asString()).isEqualTo("compaction");
    }

    @Test
    void aProvidersOwnCompactionIsRefusedRatherThanLostOnAnotherModel() {
        ScriptedProvider provider = serve("anthropic");

        ClientResponse reply = client.post("/v1/responses", """
                {"model":"m","input":[{"type":"compaction","encrypted_content":"gAAAAA1"},{"role":"user","content":"Go on"}]}""");

        assertThat(reply.status()).isEqualTo(400);
        assertThat(provider.requests()).isEmpty();
    }
}
