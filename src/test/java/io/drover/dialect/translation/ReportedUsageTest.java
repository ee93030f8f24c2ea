package io.drover.dialect.translation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Dialect;
import io.drover.conversation.HostedTool;
import io.drover.conversation.ServiceTier;
import io.drover.conversation.Usage;
import io.drover.conversation.UsageDetails;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.sse.SseEvent;
import java.math.BigDecimal;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests how counts, tiers, fees and costs are read from the usage of each kind of provider. */
class ReportedUsageTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        nested counts do not replace the real ones | RESPONSES | 70 | 9 | 30 | {"input_tokens":100,"output_tokens":9,"input_tokens_details":{"cached_tokens":30},"context_details":{"input_tokens":5,"output_tokens":6}}
        reasoning that is only in the total | CHAT | 10 | 45 | 0 | {"prompt_tokens":10,"completion_tokens":5,"total_tokens":55}
        the same in Responses | RESPONSES | 10 | 45 | 0 | {"input_tokens":10,"output_tokens":5,"total_tokens":55}
        cached tokens outside the prompt | CHAT | 20 | 5 | 150 | {"prompt_tokens":20,"completion_tokens":5,"total_tokens":25,"prompt_tokens_details":{"cached_tokens":150}}
        a prompt that is all cached | CHAT | 0 | 5 | 20 | {"prompt_tokens":20,"completion_tokens":5,"prompt_tokens_details":{"cached_tokens":20}}
        the cache count of Mistral | CHAT | 2 | 5 | 8 | {"prompt_tokens":10,"completion_tokens":5,"num_cached_tokens":8}
        the cache count of Moonshot | CHAT | 2 | 5 | 8 | {"prompt_tokens":10,"completion_tokens":5,"cached_tokens":8}
        only a total | CHAT | 7 | 0 | 0 | {"total_tokens":7}
        """)
    void countsAreRead(String name, Dialect dialect, long input, long output, long cached, String usage) {
        assertThat(scan(dialect, "{\"usage\":" + usage + "}").reportedUsage())
                .contains(new Usage(input, output, cached, 0, 0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        0.0000414 | {"cost":4.1400000000000003e-05,"cost_details":{"upstream_inference_cost":1}}
        0.21      | {"cost":0.01,"is_byok":true,"cost_details":{"upstream_inference_cost":0.2}}
                  | {"cost":0,"is_byok":true}
        0.006     | {"cost":{"request_cost":0.005,"total_cost":0.006}}
                  | {"cost":{"currency":"EUR","total_cost":0.006}}
        1.5       | {"cost_in_usd_ticks":15000000000}
                  | {"cost":-1}
                  | {"cost":1e300}
        """)
    void aStatedCostIsReadIfItIsPlausible(@Nullable BigDecimal usd, String usage) {
        assertThat(scan(Dialect.CHAT, "{\"usage\":" + usage + "}")
                        .usageDetails()
                        .reportedUsd())
                .isEqualTo(usd);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        CHAT      | FLEX     | {"service_tier":"flex"}
        RESPONSES | PRIORITY | {"type":"response.completed","response":{"service_tier":"priority"}}
        MESSAGES  | FAST     | {"usage":{"service_tier":"standard","speed":"fast","inference_geo":"global"}}
        MESSAGES  | US       | {"usage":{"inference_geo":"us"}}
        GEMINI    | FLEX     | {"usageMetadata":{"trafficType":"ON_DEMAND_FLEX"}}
        GEMINI    | PRIORITY | {"usageMetadata":{"serviceTier":"priority"}}
        """)
    void theTierIsRead(Dialect dialect, ServiceTier tier, String reply) {
        assertThat(scan(dialect, reply).usageDetails().tiers()).containsExactly(tier);
    }

    @Test
    void theTierThatServedReplacesTheOneThatWasAskedFor() {
        ReplyScanner scanner = scan(Dialect.RESPONSES, """
            {"type":"response.created","response":{"service_tier":"priority"}}
            {"type":"response.completed","response":{"service_tier":"default"}}""");

        assertThat(scanner.usageDetails().tiers()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        CHAT      | 2 | {"usage":{"server_tool_use_details":{"web_search_requests":2}}}
        CHAT      | 1 | {"choices":[{"message":{"annotations":[{"type":"url_citation"}]}}]}
        RESPONSES | 3 | {"output":[{"type":"web_search_call"}],"tool_usage":{"web_search":{"num_requests":3}}}
        RESPONSES | 1 | {"output":[{"type":"web_search_call","action":{"type":"search"}},{"type":"web_search_call","action":{"type":"open_page"}}]}
        MESSAGES  | 4 | {"usage":{"server_tool_use":{"web_search_requests":4,"web_fetch_requests":9}}}
        MESSAGES  | 1 | {"type":"content_block_start","content_block":{"type":"web_search_tool_result"}}
        GEMINI    | 2 | {"candidates":[{"groundingMetadata":{"webSearchQueries":["a","","b"]}}]}
        """)
    void searchesAreCounted(Dialect dialect, long searches, String reply) {
        assertThat(scan(dialect, reply).usageDetails().toolUses()).isEqualTo(Map.of(HostedTool.WEB_SEARCH, searches));
    }

    @Test
    void aStreamedSearchCountsOnceHoweverOftenItIsRestated() {
        ReplyScanner scanner = scan(Dialect.RESPONSES, """
            {"type":"response.output_item.added","item":{"type":"web_search_call"}}
            {"item":{"type":"web_search_call"},"type":"response.output_item.done"}
            {"type":"response.completed","response":{"output":[{"type":"web_search_call"}]}}""");

        assertThat(scanner.usageDetails().toolUses()).isEqualTo(Map.of(HostedTool.WEB_SEARCH, 1L));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        CHAT   | {"usage":{"prompt_tokens_details":{"audio_tokens":1,"image_tokens":3},"completion_tokens_details":{"audio_tokens":2,"image_tokens":4}}}
        GEMINI | {"usageMetadata":{"promptTokensDetails":[{"modality":"AUDIO","tokenCount":11},{"modality":"IMAGE","tokenCount":3}],"cacheTokensDetails":[{"modality":"AUDIO","tokenCount":10}],"candidatesTokensDetails":[{"modality":"AUDIO","tokenCount":2},{"modality":"IMAGE","tokenCount":4}]}}
        """)
    void audioAndImageTokensAreKeptApartByDirection(Dialect dialect, String reply) {
        assertThat(scan(dialect, reply).usageDetails().media()).isEqualTo(new UsageDetails.MediaTokens(1, 2, 3, 4));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        CHAT      | length            | {"choices":[{"finish_reason":"length"}]}
        RESPONSES | completed         | {"status":"completed","incomplete_details":null}
        RESPONSES | max_output_tokens | {"incomplete_details":{"reason":"max_output_tokens"},"status":"incomplete"}
        MESSAGES  | tool_use          | {"type":"message_delta","delta":{"stop_reason":"tool_use"}}
        GEMINI    | SAFETY            | {"promptFeedback":{"blockReason":"SAFETY"}}
        """)
    void theFinishReasonIsTheProvidersOwnWord(Dialect dialect, String reason, String reply) {
        assertThat(scan(dialect, reply).finishReason()).isEqualTo(reason);
    }

    private static ReplyScanner scan(Dialect dialect, String events) {
        ReplyScanner scanner = Protocols.of(dialect).newReplyScanner(1);
        events.lines().forEach(event -> scanner.onEvent(SseEvent.of("message", event.getBytes(UTF_8))));
        return scanner;
    }
}
