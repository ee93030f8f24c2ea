package io.drover.gateway.cloud;

import static io.drover.testing.EventStreamFrames.event;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Dialect;
import io.drover.dialect.eventstream.EventStreamReader;
import io.drover.dialect.fold.StreamFolder;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.sse.SseEvent;
import io.drover.testing.ClientResponse;
import io.drover.testing.EventStreamFrames;
import io.drover.testing.GatewayTest;
import io.drover.testing.OpenStream;
import io.drover.testing.ReceivedRequest;
import io.drover.testing.RunningDrover;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Tests calls that arrive at Bedrock's routes. JSON is written with single quotes. */
class BedrockCallersTest extends GatewayTest {
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final String CONVERSE = "{'messages':[{'role':'user','content':[{'text':'Hi'}]}]}";
    private static final String INVOKE = """
            {'anthropic_version':'bedrock-2023-05-31','anthropic_beta':['tool-search-tool-2025-10-19'],
             'max_tokens':50,'messages':[{'role':'user','content':'Hi'}]}""";
    private static final String REPLY = """
            {"output":{"message":{"role":"assistant","content":[{"text":"Hello"}]}},"stopReason":"end_turn",
             "usage":{"inputTokens":12,"outputTokens":5},"novel":1.50}""";

    @ParameterizedTest
    @EnumSource
    void bothRoutesReachEveryDialectWholeAndStreamed(Sample provider) throws Exception {
        serve(provider.providerType()).always(Sample::answer);

        JsonNode whole = client.send("POST", "/model/m/converse", CONVERSE).json();
        List<SseEvent> events = stream("/model/m/converse-stream", CONVERSE);
        String text = whole.at("/output/message/content/0/text").asString();

        assertThat(text).isNotBlank();
        assertThat(events).map(SseEvent::name).startsWith("messageStart").endsWith("messageStop", "metadata");
        JsonNode folded = JsonTrees.parseReply(Json.toBytes(StreamFolder.fold(Dialect.CONVERSE, events)));
        assertThat(folded.get("output")).isEqualTo(whole.get("output"));
        assertThat(folded.get("usage")).isEqualTo(whole.get("usage"));
        assertThat(client.send("POST", "/model/m/invoke", INVOKE)
                        .json()
                        .at("/content/0/text")
                        .asString())
                .isEqualTo(text);
        assertThat(stream("/model/m/invoke-with-response-stream", INVOKE))
                .map(SseEvent::name)
                .startsWith("message_start")
                .endsWith("message_stop");
    }

    @Test
    void converseReachesBedrockWithTheCallersBytesHoweverTheIdIsEscaped() {
        ScriptedProvider bedrock = serveOnBedrock("").always(Script.ok(REPLY));
        String body = "{ \"messages\": [], \"novel\": 1.50 }";

        for (String id : List.of("team/claude:0", "team%2Fclaude:0", "team%2Fclaude%3A0")) {
            assertThat(client.post("/model/" + id + "/converse", body).body()).isEqualTo(REPLY);
        }
        assertThat(bedrock.requests()).hasSize(3).allSatisfy(sent -> {
            assertThat(sent.target()).isEqualTo("/model/us.anthropic.claude-sonnet-4-6/converse");
            assertThat(sent.body()).isEqualTo(body);
        });
    }

    @Test
    void aCachedStreamIsFramedAgain() throws Exception {
        ScriptedProvider bedrock = serveOnBedrock("cache: {enabled: true}");
        bedrock.next(EventStreamFrames.stream(List.of(
                event("messageStart", "{\"role\":\"assistant\",\"p\":\"ab\"}"),
                event("contentBlockDelta", "{\"contentBlockIndex\":0,\"delta\":{\"text\":\"Héllo\"}}"),
                event("messageStop", "{\"stopReason\":\"end_turn\"}"),
                event("metadata", "{\"usage\":{\"inputTokens\":12,\"outputTokens\":5}}"))));

        List<String> first = stream("/model/m/converse-stream", CONVERSE).stream()
                .map(SseEvent::data)
                .toList();

        assertThat(first).hasSize(4).startsWith("{\"messageStart\":{\"role\":\"assistant\",\"p\":\"ab\"}}");
        assertThat(stream("/model/m/converse-stream", CONVERSE))
                .map(SseEvent::data)
                .isEqualTo(first);
        assertThat(bedrock.requests()).hasSize(1);
    }

    @Test
    void anInvokeModelBodyBecomesAMessagesRequest() {
        ScriptedProvider anthropic = serve("anthropic").always(Sample::answer);

        ClientResponse reply = client.header("X-Amzn-Bedrock-Service-Tier", "priority")
                .send(
                        "POST",
                        "/model/m/invoke",
                        INVOKE.replace("'max_tokens'", "'model':'other','stream':true,'max_tokens'"));

        ReceivedRequest sent = anthropic.onlyRequest();
        assertThat(sent.json().propertyNames()).containsExactlyInAnyOrder("model", "max_tokens", "messages");
        assertThat(sent.json().get("model").asString()).isEqualTo("upstream");
        assertThat(sent.header("anthropic-beta")).isEqualTo("advanced-tool-use-2025-11-20");
        assertThat(sent.header("x-amzn-bedrock-service-tier")).isNull();
        assertThat(reply.header("x-drover-dropped")).isEqualTo("x-amzn-bedrock-service-tier");
        assertThat(reply.header("x-amzn-bedrock-input-token-count"))
                .isEqualTo(reply.json().at("/usage/input_tokens").asString());
    }

    @Test
    void aGuardrailReachesBedrockOrTheCallIsRefused() {
        TestClient guarded = client.header("X-Amzn-Bedrock-GuardrailIdentifier", "g1");
        ScriptedProvider provider = serveOnBedrock("").always(Script.ok(Sample.MESSAGES.reply()));
        guarded.send("POST", "/model/m/invoke", INVOKE);
        assertThat(provider.onlyRequest().header("x-amzn-bedrock-guardrailidentifier"))
                .isEqualTo("g1");

        serve("anthropic");
        assertError(guarded.send("POST", "/model/m/invoke", INVOKE), "400 ValidationException", "guardrail");
        assertThat(provider.requests()).hasSize(1);
    }

    @Test
    void errorsHaveBedrocksNames() {
        serve("anthropic").always(Script.status(400, "{\"type\":\"error\",\"error\":{\"message\":\"No cats.\"}}"));
        TestClient signing = drover.anonymous().header("authorization", "AWS4-HMAC-SHA256 Credential=A/b, Signature=0");

        assertError(client.send("POST", "/model/m/invoke", INVOKE), "400 ValidationException", "No cats.");
        assertError(client.send("POST", "/model/none/converse", CONVERSE), "404 ResourceNotFoundException", "none");
        assertError(client.send("POST", "/model/m/count-tokens", "{}"), "404 ResourceNotFoundException", "not serve");
        assertError(
                client.send("POST", "/model/m/invoke", "{'inputText':'Hi'}"),
                "400 ValidationException",
                "Messages body");
        assertError(
                client.send("POST", "/model/m/invoke", "{'messages':"), "400 ValidationException", "not valid JSON");
        assertError(
                client.send("POST", "/model/m/invoke", INVOKE.replace("tool-search", "a\\r\\nb")),
                "400 ValidationException",
                "anthropic_beta");
        assertError(signing.send("POST", "/model/m/converse", CONVERSE), "401 UnrecognizedClientException", "Bearer");
    }

    @Test
    void aStreamThatIsCutEndsInAnException() throws Exception {
        serve("anthropic").always(Script.stream(Sample.MESSAGES.opening()));

        for (List<SseEvent> events : List.of(
                stream("/model/m/converse-stream", CONVERSE), stream("/model/m/invoke-with-response-stream", INVOKE))) {
            assertThat(events)
                    .map(SseEvent::name)
                    .doesNotContain("messageStop", "message_stop")
                    .endsWith("error");
            assertThat(events.get(events.size() - 1).data()).contains("modelStreamErrorException");
        }
    }

    @Test
    void aHeartbeatIsAFrameOfItsOwnType() {
        serve("anthropic", "resilience: {heartbeat: 50ms}")
                .always(Script.status(200).stall());

        try (OpenStream reply = client.open("/model/m/converse-stream", CONVERSE.replace('\'', '"'))) {
            assertThat(reply.readUntil("{}")).containsSubsequence(":event-type", "ping", ":message-type", "event");
        }
    }

    @Test
    void aModelsDefaultsAreWrittenInItsFamilysForm() {
        configure("""
                providers: [{name: p, type: bedrock, region: us-east-1, base-url: <p>, api-keys: [k]}]
                models:
                  - name: m
                    deployments: [{provider: p, model: "us.amazon.nova-2-lite-v1:0"}]
                    defaults: {reasoning-effort: low, max-output-tokens: 900}
                """);
        provider("p").next(Script.ok(REPLY));

        client.send("POST", "/model/m/converse", CONVERSE);

        JsonNode sent = provider("p").onlyRequest().json();
        assertThat(sent.get("inferenceConfig")).hasToString("{\"maxTokens\":900}");
        assertThat(sent.get("additionalModelRequestFields"))
                .hasToString("{\"reasoningConfig\":{\"type\":\"enabled\",\"maxReasoningEffort\":\"low\"}}");
    }

    @Test
    void aVendorsFieldCannotNameAModelThatTheKeyMayNotUse() {
        ScriptedProvider bedrock = serveOnBedrock("keys: [{name: only-m, secret: secret-for-only-m, models: [m]}]");
        String body = "{'messages':[],'additionalModelRequestFields':{'fallbacks':[{'model':'dear'}]}}";

        assertError(
                client.key("secret-for-only-m").send("POST", "/model/m/converse", body),
                "403 AccessDeniedException",
                "dear");
        assertThat(bedrock.requests()).isEmpty();
    }

    @Test
    void aStoredConversationKeepsItsToolCalls() {
        ScriptedProvider bedrock = serveOnBedrock("");
        bedrock.next(
                Script.ok(REPLY.replace(
                        "\"text\":\"Hello\"", "\"toolUse\":{\"toolUseId\":\"c\",\"name\":\"f\",\"input\":{}}")),
                Script.ok(REPLY));
        TestClient remembering = client.header("x-drover-memory", "converse-tools");

        remembering.send("POST", "/model/m/converse", CONVERSE);
        remembering.send(
                "POST",
                "/model/m/converse",
                CONVERSE.replace("'text':'Hi'", "'toolResult':{'toolUseId':'c','content':[{'text':'42'}]}"));

        JsonNode messages = bedrock.request(1).json().get("messages");
        assertThat(messages.findValuesAsString("role")).containsExactly("user", "assistant", "user");
        assertThat(messages.findValuesAsString("toolUseId")).containsExactly("c", "c");
    }

    private ScriptedProvider serveOnBedrock(String moreSettings) {
        configure("""
                providers: [{name: p, type: bedrock, region: us-east-1, base-url: <p>, api-keys: [k]}]
                models: [{name: m, aliases: ["team/claude:0"], deployments: [{provider: p, model: us.anthropic.claude-sonnet-4-6}]}]
                """ + moreSettings);
        return provider("p");
    }

    private List<SseEvent> stream(String path, String json) throws Exception {
        HttpResponse<byte[]> response = HTTP.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + drover.port() + path))
                        .header("authorization", "Bearer " + RunningDrover.CLIENT_KEY)
                        .POST(HttpRequest.BodyPublishers.ofString(json.replace('\'', '"')))
                        .build(),
                HttpResponse.BodyHandlers.ofByteArray());
        assertThat(response.headers().firstValue("content-type")).contains("application/vnd.amazon.eventstream");
        return new EventStreamReader(Long.MAX_VALUE).read(response.body());
    }

    private static void assertError(ClientResponse reply, String statusAndName, String words) {
        assertThat(reply.status() + " " + reply.header("x-amzn-errortype"))
                .as(reply.body())
                .isEqualTo(statusAndName);
        assertThat(reply.json().path("message").asString()).contains(words);
    }
}
