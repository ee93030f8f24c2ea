package io.drover.gateway.failover;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.GatewayTest;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the ways in which servers that are compatible with Chat end a reply. */
class ChatEndingsTest extends GatewayTest {
    private static final String WITHOUT_DONE = Sample.CHAT.stream().replace("data: [DONE]\n\n", "");
    private static final String INCOMPLETE = "ended before it was complete";

    private final ScriptedProvider first = provider("first");

    @BeforeEach
    void configureModels() {
        configure("""
                providers:
                  - {name: first, type: openai-compatible, base-url: <first>}
                  - {name: spare, type: openai-compatible, base-url: <spare>}
                models:
                  - {name: m, deployments: [{provider: first}], fallbacks: [spare]}
                  - {name: spare, deployments: [{provider: spare}]}
                """);
    }

    @Test
    void aFinishReasonCompletesAStreamThatHasNoDone() {
        first.always(Script.stream(WITHOUT_DONE));

        assertThat(client.stream(Sample.CHAT, "m").readAll()).isEqualTo(WITHOUT_DONE);
        assertThat(client.stream(Sample.MESSAGES, "m").readAll()).contains("\"output_tokens\":5", "message_stop");
    }

    @Test
    void aStreamWithNeitherIsAnError() {
        first.next(Script.stream(Sample.CHAT.opening()));

        assertThat(client.stream(Sample.CHAT, "m").readAll()).contains(INCOMPLETE);
    }

    @Test
    void everyChoiceMustHaveFinished() {
        String request = Sample.CHAT.request("m", true).replace("\"messages\"", "\"n\":2,\"messages\"");
        String finish = Sample.CHAT.events().get(3);
        first.next(
                Script.stream(WITHOUT_DONE, finish),
                Script.stream(WITHOUT_DONE, finish.replace("\"index\":0", "\"index\":1")));

        assertThat(client.open("/v1/chat/completions", request).readAll()).contains(INCOMPLETE);
        assertThat(client.open("/v1/chat/completions", request).readAll()).doesNotContain(INCOMPLETE);
    }

    @ParameterizedTest
    @CsvSource({
        "model_context_window_exceeded, max_tokens",
        "model_length, max_tokens",
        "sensitive, refusal",
        "'content_filter: PROHIBITED_CONTENT', refusal",
        "eos, end_turn"
    })
    void aServersOwnFinishReasonKeepsItsMeaning(String given, String expected) {
        first.next(Script.ok(Sample.CHAT.reply().replace("\"stop\"", '"' + given + '"')));

        assertThat(client.call(Sample.MESSAGES, "m").json().path("stop_reason").asString())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"choices\":[{\"finish_reason\":\"network_error\"}]}",
                "{\"choices\":[{\"finish_reason\":\"abort\"}]}",
                "{\"choices\":null,\"base_resp\":{\"status_code\":1008,\"status_msg\":\"insufficient balance\"}}"
            })
    void aFaultBeforeAnyContentGoesToTheFallback(String reply) {
        first.always(request -> request.json().has("stream")
                ? Script.stream("data: " + reply + "\n\n", "data: [DONE]\n\n")
                : Script.ok(reply));

        assertThat(client.stream(Sample.MESSAGES, "m").readAll()).contains("wörld");
        assertThat(client.chat("m").body()).contains("wörld");
    }
}
