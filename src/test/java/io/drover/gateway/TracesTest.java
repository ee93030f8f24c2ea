package io.drover.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.ClientResponse;
import io.drover.testing.ReceivedRequest;
import io.drover.testing.RunningDrover;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the span that Drover exports for a call. */
class TracesTest {
    private static final String TRACE = "6162636465666768696a6b6c6d6e6f70";

    @Test
    void aCallIsOneSpanInTheCallersTraceWithNoKeyOrPrompt(@TempDir Path folder) {
        try (ScriptedProvider provider = new ScriptedProvider();
                ScriptedProvider collector = new ScriptedProvider().always(Script.status(200));
                RunningDrover drover = RunningDrover.start(
                        folder,
                        RunningDrover.configFile("""
                        providers: [{name: p, type: openai, base-url: %s, api-keys: [provider-secret]}]
                        """.formatted(provider.url())) + """
                        management.opentelemetry.tracing.export:
                          otlp.endpoint: %s/v1/traces
                          schedule-delay: 20ms
                        """.formatted(collector.url()))) {
            String traceparent = "00-" + TRACE + "-" + "b".repeat(16) + "-01";

            ClientResponse answer = drover.anonymous()
                    .header("traceparent", traceparent)
                    .post(
                            "/v1/chat/completions?key=" + RunningDrover.CLIENT_KEY,
                            Sample.CHAT.request("p/traced", false));

            assertThat(provider.onlyRequest().header("traceparent"))
                    .startsWith("00-" + TRACE)
                    .isNotEqualTo(traceparent);
            // Protobuf does not encode text, and the trace id was chosen so that its bytes are letters.
            await().untilAsserted(() -> assertThat(collector.requests())
                    .map(ReceivedRequest::body)
                    .singleElement()
                    .asString()
                    .contains(
                            "abcdefghijklmnop",
                            "drover.call",
                            answer.header("x-drover-call-id"),
                            "p/traced",
                            "gen_ai.usage.input_tokens")
                    .doesNotContain(RunningDrover.CLIENT_KEY, "provider-secret", "Say hello"));
        }
    }
}
