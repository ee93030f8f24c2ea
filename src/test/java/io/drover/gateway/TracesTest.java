package io.drover.gateway;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.ClientResponse;
import io.drover.testing.ExportedSpan;
import io.drover.testing.ReceivedRequest;
import io.drover.testing.RunningDrover;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Tests the span of a call, as a collector receives it over OTLP. */
class TracesTest {
    private static final String TRACE = "a".repeat(32);
    private static final String PARENT = "b".repeat(16);

    private static final ScriptedProvider provider = new ScriptedProvider();
    private static final ScriptedProvider collector = new ScriptedProvider().always(Script.status(200));
    private static RunningDrover drover;
    private static TestClient captured;

    @BeforeAll
    static void start(@TempDir Path folder) {
        drover = RunningDrover.start(
                folder, RunningDrover.configFile("""
                providers:
                  - {name: o, type: openai, base-url: URL, api-keys: [provider-secret]}
                  - {name: a, type: anthropic, base-url: URL, api-keys: [provider-secret]}
                  - {name: g, type: gemini, base-url: URL, api-keys: [provider-secret]}
                models:
                  - {name: gpt, deployments: [{provider: o}], fallbacks: [claude]}
                  - {name: claude, deployments: [{provider: a}], price: {input: 2, output: 10, cache-read: 1, cache-write: 4}}
                  - {name: gemini, deployments: [{provider: g}]}
                """.replace("URL", provider.url())) + """
                management.opentelemetry.tracing.export:
                  otlp:
                    endpoint: %s/v1/traces
                    headers: {Authorization: Basic abc, x-langfuse-ingestion-version: "4"}
                  schedule-delay: 20ms
                """.formatted(collector.url()));
        captured = drover.issueKey("'name': 'captured', 'capture': true").client();
    }

    @AfterAll
    static void stop() {
        drover.close();
        provider.close();
        collector.close();
    }

    @Test
    void aCallIsOneClientSpanInTheCallersTraceWithNoKeyOrPrompt() {
        String traceparent = "00-" + TRACE + "-" + PARENT + "-01";
        int sent = provider.requests().size();

        ExportedSpan span = spanOf(drover.anonymous()
                .header("traceparent", traceparent)
                .header("x-drover-session", "session-1")
                .post("/v1/chat/completions?key=" + RunningDrover.CLIENT_KEY, Sample.CHAT.request("gpt", false)));

        assertThat(provider.request(sent).header("traceparent"))
                .startsWith("00-" + TRACE)
                .isNotEqualTo(traceparent);
        assertThat(spans().filter(other -> other.traceId().equals(TRACE))).containsExactly(span);
        assertThat(span.parentId()).isEqualTo(PARENT);
        assertThat(span.isClient()).isTrue();
        assertThat(span.isError()).isFalse();
        assertThat(span.attributes())
                .containsEntry("gen_ai.conversation.id", "session-1")
                .containsEntry("server.address", "127.0.0.1")
                .containsEntry("server.port", (long) URI.create(provider.url()).getPort())
                .containsEntry("drover.provider", "o")
                .containsEntry("drover.outcome", "ok")
                .doesNotContainKey("error.type");
        assertThat(span.toString()).doesNotContain("Say hello", "Hello w");
        assertThat(collector.request(0).header("authorization")).isEqualTo("Basic abc");
        assertThat(collector.request(0).header("x-langfuse-ingestion-version")).isEqualTo("4");
        assertThat(collector.requests())
                .map(ReceivedRequest::body)
                .allSatisfy(body -> assertThat(body).doesNotContain(RunningDrover.CLIENT_KEY, "provider-secret"));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            CHAT,      gpt,    chat,             openai,     chatcmpl-1, stop
            RESPONSES, gpt,    chat,             openai,     resp_1,     completed
            MESSAGES,  claude, chat,             anthropic,  msg_1,      end_turn
            GEMINI,    gemini, generate_content, gcp.gemini, gem-1,      STOP
            """)
    void everyDialectsReplyIsDescribedWholeAndStreamed(
            Sample dialect, String model, String operation, String providerName, String id, String finishReason) {
        for (boolean streamed : List.of(false, true)) {
            provider.next(
                    streamed
                            ? Script.stream(dialect.events().stream()
                                    .map(TracesTest::withGeminiId)
                                    .toList())
                            : Script.ok(withGeminiId(dialect.reply())));

            ExportedSpan span =
                    spanOf(drover.client().post(dialect.path(model, streamed), dialect.request(model, streamed)));

            assertThat(span.name()).isEqualTo(operation + " " + model);
            assertThat(span.attributes())
                    .containsEntry("gen_ai.operation.name", operation)
                    .containsEntry("gen_ai.provider.name", providerName)
                    .containsEntry("gen_ai.request.model", model)
                    .containsEntry("gen_ai.request.stream", streamed)
                    .containsEntry("gen_ai.response.model", "upstream")
                    .containsEntry("gen_ai.response.id", id)
                    .containsEntry("gen_ai.response.finish_reasons", List.of(finishReason))
                    .containsEntry("gen_ai.usage.input_tokens", 10L)
                    .containsEntry("gen_ai.usage.output_tokens", 5L);
            assertThat(span.attributes().containsKey("gen_ai.response.time_to_first_chunk"))
                    .isEqualTo(streamed);
        }
    }

    @Test
    void aFailoverIsOneSpanWhoseInputIncludesTheCachedTokens() {
        provider.next(
                Script.status(500),
                Script.ok(Sample.MESSAGES
                        .reply()
                        .replace(
                                "\"usage\":{",
                                "\"usage\":{\"cache_read_input_tokens\":100,\"cache_creation_input_tokens\":20,")));

        ExportedSpan span = spanOf(drover.client().chat("gpt"));

        assertThat(span.events()).containsExactly("gpt@o server_error", "claude@a ok");
        assertThat(span.isError()).isFalse();
        assertThat(span.attributes())
                .containsEntry("drover.requested_model", "gpt")
                .containsEntry("gen_ai.request.model", "claude")
                .containsEntry("gen_ai.provider.name", "anthropic")
                .containsEntry("gen_ai.usage.input_tokens", 130L)
                .containsEntry("gen_ai.usage.cache_read.input_tokens", 100L)
                .containsEntry("gen_ai.usage.cache_write.input_tokens", 20L)
                .containsEntry("gen_ai.usage.cost", 0.00025)
                .containsEntry("drover.cost_usd", 0.00025);
    }

    @Test
    void embeddingsAreAnOperationOfTheirOwn() {
        provider.next(Script.ok("""
                {"data":[{"index":0,"embedding":[0.5]}],"model":"e-1","usage":{"prompt_tokens":3}}"""));

        ExportedSpan span = spanOf(drover.client().post("/v1/embeddings", "{\"model\":\"o/e\",\"input\":\"a\"}"));

        assertThat(span.name()).isEqualTo("embeddings o/e");
        assertThat(span.attributes())
                .containsEntry("gen_ai.response.model", "e-1")
                .containsEntry("gen_ai.usage.input_tokens", 3L);
    }

    @Test
    void aFailureHasItsKindAndNotItsMessage() {
        provider.next(Script.status(400, "{\"error\":{\"message\":\"A quoted prompt\"}}"));

        ExportedSpan span = spanOf(drover.client().chat("gemini"));

        assertThat(span.isError()).isTrue();
        assertThat(span.attributes()).containsEntry("error.type", "bad_request");
        assertThat(collector.requests()).noneMatch(export -> export.body().contains("A quoted prompt"));
    }

    @Test
    void aModelThatDoesNotExistIsNotInTheSpansName() {
        ExportedSpan span = spanOf(drover.client().chat("typo"));

        assertThat(span.name()).isEqualTo("chat");
        assertThat(span.attributes())
                .containsEntry("error.type", "unknown_model")
                .containsEntry("drover.requested_model", "typo");
    }

    @ParameterizedTest
    @CsvSource({"CHAT, gpt", "RESPONSES, gpt", "MESSAGES, claude", "GEMINI, gemini", "CHAT, claude"})
    void aCapturedCallHasItsMessages(Sample dialect, String model) {
        for (boolean streamed : List.of(false, true)) {
            ExportedSpan span = spanOf(captured.post(dialect.path(model, streamed), dialect.request(model, streamed)));

            assertThat(jsonOf(span, "gen_ai.input.messages"))
                    .isEqualTo(json("[{'role':'user','parts':[{'type':'text','content':'Say hello'}]}]"));
            assertThat(jsonOf(span, "gen_ai.output.messages")).isEqualTo(json("""
                    [{'role':'assistant','parts':[{'type':'text','content':'Hello wörld'}],'finish_reason':'stop'}]"""));
            assertThat(span.attributes()).doesNotContainKeys("gen_ai.system_instructions", "drover.content_truncated");
        }
    }

    @Test
    void aCapturedConverseStreamHasItsMessages() {
        ExportedSpan span = spanOf(captured.send(
                "POST", "/model/claude/converse-stream", "{'messages':[{'role':'user','content':[{'text':'Hi'}]}]}"));

        assertThat(jsonOf(span, "gen_ai.input.messages").findValuesAsString("content"))
                .containsExactly("Hi");
        assertThat(jsonOf(span, "gen_ai.output.messages").findValuesAsString("content"))
                .containsExactly("Hello wörld");
    }

    @Test
    void toolsAndTheSystemPromptAreInTheConventionsFormWithoutInlineMedia() {
        provider.next(Script.ok(json("""
                {'content':[{'type':'tool_use','id':'t2','name':'read','input':{'page':2}}],'stop_reason':'tool_use'}""").toString()));

        ExportedSpan span = spanOf(captured.post("/v1/messages", json("""
                {'model':'claude','max_tokens':9,'container':'c','system':'Be brief','messages':[
                 {'role':'user','content':[{'type':'image','source':{'type':'base64','media_type':'image/png','data':'AAAA'}}]},
                 {'role':'assistant','content':[{'type':'tool_use','id':'t1','name':'read','input':{'page':1}}]},
                 {'role':'user','content':[{'type':'tool_result','tool_use_id':'t1','content':'One'},{'type':'text','text':'More'}]}]}
                """).toString()));

        assertThat(jsonOf(span, "gen_ai.system_instructions"))
                .isEqualTo(json("[{'type':'text','content':'Be brief'}]"));
        assertThat(jsonOf(span, "gen_ai.input.messages")).isEqualTo(json("""
                [{'role':'user','parts':[{'type':'text','content':'[image]'}]},
                 {'role':'assistant','parts':[{'type':'tool_call','id':'t1','name':'read','arguments':{'page':1}}]},
                 {'role':'tool','parts':[{'type':'tool_call_response','id':'t1','response':'One'}]},
                 {'role':'user','parts':[{'type':'text','content':'More'}]}]"""));
        assertThat(jsonOf(span, "gen_ai.output.messages")).isEqualTo(json("""
                [{'role':'assistant','finish_reason':'tool_call',
                  'parts':[{'type':'tool_call','id':'t2','name':'read','arguments':{'page':2}}]}]"""));
    }

    @Test
    void aLongConversationKeepsItsNewestTurnsAsValidJson() {
        ExportedSpan span = spanOf(captured.post(
                "/v1/chat/completions", json("""
                {'model':'gpt','messages':[{'role':'user','content':'Oldest'},{'role':'assistant','content':'%s'},
                 {'role':'user','content':'Newest!'}]}""".formatted("😀".repeat(50_000))).toString()));

        JsonNode messages = jsonOf(span, "gen_ai.input.messages");
        assertThat(messages.findValuesAsString("content")).hasSize(2).endsWith("Newest!");
        assertThat(messages.at("/0/parts/0/content").asString()).endsWith("😀…").hasSizeLessThan(16_000);
        assertThat(span.attributes()).containsEntry("drover.content_truncated", true);
    }

    @Test
    void aCapturedCallThatFailsHasItsPromptAndNoOutput() {
        provider.next(Script.status(400, "{\"error\":{\"message\":\"No.\"}}"));

        assertThat(spanOf(captured.chat("gemini")).attributes())
                .containsKeys("error.type", "gen_ai.input.messages")
                .doesNotContainKey("gen_ai.output.messages");
    }

    @Test
    void aCapturedCallThatCannotBeReadStillHasItsSpan() {
        assertThat(spanOf(captured.post("/v1/chat/completions", "{")).attributes())
                .containsEntry("error.type", "bad_request")
                .doesNotContainKey("gen_ai.input.messages");
    }

    private static JsonNode json(String singleQuoted) {
        return JsonMapper.shared().readTree(singleQuoted.replace('\'', '"'));
    }

    private static JsonNode jsonOf(ExportedSpan span, String attribute) {
        return JsonMapper.shared().readTree(String.valueOf(span.attributes().get(attribute)));
    }

    private static String withGeminiId(String reply) {
        return reply.replace("\"modelVersion\"", "\"responseId\":\"gem-1\",\"modelVersion\"");
    }

    private static ExportedSpan spanOf(ClientResponse answer) {
        String callId = requireNonNull(answer.header("x-drover-call-id"));
        return await().until(
                        () -> spans().filter(
                                        span -> callId.equals(span.attributes().get("drover.call_id")))
                                .toList(),
                        found -> found.size() == 1)
                .get(0);
    }

    private static Stream<ExportedSpan> spans() {
        return collector.requests().stream().flatMap(export -> ExportedSpan.allIn(export).stream());
    }
}
