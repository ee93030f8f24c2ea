package io.drover.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.RunningDrover;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Checks the metrics and the log line that a call leaves. */
class CallRecordsTest extends GatewayTest {
    /**
     * Every row reports the same usage: 100 input tokens, of which 60 came from the cache, and 25 output tokens,
     * including reasoning.
     */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CHAT      | "usage":{"prompt_tokens":100,"completion_tokens":25,"prompt_tokens_details":{"cached_tokens":60}}
            CHAT      | "usage":{"prompt_tokens":100,"completion_tokens":25,"prompt_cache_hit_tokens":60}
            RESPONSES | "usage":{"input_tokens":100,"output_tokens":25,"input_tokens_details":{"cached_tokens":60}}
            MESSAGES  | "usage":{"input_tokens":40,"output_tokens":25,"cache_read_input_tokens":60}
            GEMINI    | "usageMetadata":{"promptTokenCount":100,"cachedContentTokenCount":60,"candidatesTokenCount":5,"thoughtsTokenCount":20}
            """)
    void eachDialectsCountsAreMadeDisjointAndPriced(Sample sample, String usage) {
        serve(sample.providerType()).next(Script.ok(sample.reply().replaceFirst("\"usage\\w*\":\\{.*?}", usage)));

        ClientResponse answer = client.call(sample, "m");

        assertThat(answer.header("x-drover-cost-usd")).isEqualTo("0.000342");
        assertThat(output.awaitLine(answer.header("x-drover-call-id")))
                .contains("\"input_tokens\":40,\"output_tokens\":25,\"cache_read_tokens\":60", "\"cost_usd\":0.000342");
        awaitMetricIncrease(60, "drover_tokens_total", "model=m", "provider=p", "type=cache_read");
    }

    @Test
    void callsAreCountedByOutcomeAndTimed() {
        serve("openai").next(Script.status(400, "{\"error\":{\"message\":\"No.\"}}"));

        client.chat("m");
        client.chat("m");
        client.stream(Sample.CHAT, "m").readAll();

        awaitMetricIncrease(1, "drover_calls_total", "model=m", "outcome=bad_request");
        awaitMetricIncrease(2, "drover_calls_total", "model=m", "outcome=ok");
        awaitMetricIncrease(3, "drover_call_seconds_bucket", "model=m", "le=+Inf");
        awaitMetricIncrease(1, "drover_first_content_seconds_bucket", "model=m", "le=+Inf");
    }

    @Test
    void aNameThatTheCallerMadeUpIsNoLabelAndItsUnknownPriceIsNoCost() {
        configure("providers: [{name: unpriced, type: openai, base-url: <p>, api-keys: [k]}]");

        client.chat("made-up-1");
        ClientResponse answer = client.chat("unpriced/made-up-2");

        awaitMetricIncrease(1, "drover_calls_total", "provider=unpriced");
        assertThat(drover.scrape().text()).doesNotContain("made-up");
        assertThat(drover.scrape().series("drover_cost_usd_total", "provider=unpriced"))
                .isEmpty();
        assertThat(answer.header("x-drover-cost-usd")).isNull();
        assertThat(output.awaitCallLog(answer.header("x-drover-call-id"))
                        .path("cost_usd")
                        .isNull())
                .isTrue();
    }

    @Test
    void aReplyWithNoCountsIsEstimatedAndMarked() {
        serve("openai").next(Script.ok(Sample.CHAT.reply().replace("usage", "other")));

        JsonNode line = output.awaitCallLog(client.chat("m").header("x-drover-call-id"));

        assertThat(line.path("estimated").asBoolean()).isTrue();
        assertThat(line.path("output_tokens").asInt()).isPositive();
    }

    @Test
    void theLogLineSaysWhoCalledWhatUnderWhichIds() {
        serve("openai");

        ClientResponse answer =
                client.header("x-request-id", "r\"1").header("x-trace-id", "t1").chat("M");

        assertThat(output.awaitCallLog(answer.header("x-drover-call-id")).toString())
                .contains(
                        "\"request_id\":\"r\\\"1\"",
                        "\"trace_id\":\"t1\"",
                        "\"key\":\"tester\"",
                        "\"model\":\"m\"",
                        "\"status\":200",
                        "m@p ok");
    }

    @Test
    void noKeyPromptOrReplyReachesALogAndNoProviderKeyReachesTheCaller() {
        serve("openai", "resilience: {attempts: 1}")
                .next(
                        Script.status(400, "{\"error\":{\"message\":\"Cannot Say hello with provider-secret\"}}"),
                        Script.status(500, "Say hello provider-secret"));
        String query = "?key=" + RunningDrover.CLIENT_KEY;

        assertThat(client.chat("m").error()).contains("Cannot Say hello").doesNotContain("provider-secret");
        assertThat(client.chat("m").body()).doesNotContain("provider-secret");
        client.post("/v1/chat/completions" + query, "{\"model\": Say hello");
        client.post("/nowhere" + query, "Say hello");
        output.awaitCallLog(client.chat("m").header("x-drover-call-id"));

        assertThat(output.text()).doesNotContain(RunningDrover.CLIENT_KEY, "provider-secret", "Say hello", "Hello");
    }
}
