package io.drover.gateway.failover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.Gate;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests streams that fail or stall, before and after their first content. */
class StreamFailoverTest extends FailoverTestBase {

    private static final String ERROR_EVENT =
            "event: error\ndata: {\"type\":\"error\",\"error\":{\"message\":\"Overloaded\"}}\n\n";

    @ParameterizedTest
    @EnumSource
    void anErrorAnEndOrAStallBeforeContentLeavesNoTrace(Sample dialect) {
        configureModels(dialect, M_THEN_F, "first-content-timeout: 150ms");
        String preamble = dialect.events().get(0).replace("upstream", "loser");
        a.next(
                Script.stream(preamble, ERROR_EVENT),
                Script.stream(preamble),
                Script.stream(preamble).stall());

        for (int call = 0; call < 3; call++) {
            OpenStream stream = client.stream(dialect, "m");
            assertThat(stream.readAll()).isEqualTo(dialect.stream());
            assertThat(stream.header("x-drover-provider")).isEqualTo("b");
        }
        await().until(a.request(2)::closedByGateway);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        CHAT      | data: {"error":{
        RESPONSES | event: response.failed
        MESSAGES  | event: error
        GEMINI    | {"error":{
        """)
    void anErrorACutOrAStallAfterContentEndsInTheDialectsErrorEvent(Sample dialect, String errorEvent) {
        configureModels(dialect, M_THEN_F, "idle-timeout: 250ms");
        String opening = String.join("", dialect.opening());
        for (UnaryOperator<Script> fault :
                List.<UnaryOperator<Script>>of(script -> script.send(ERROR_EVENT), Script::cut, Script::stall)) {
            Gate seen = new Gate();
            a.next(fault.apply(Script.stream(opening).waitFor(seen)));
            OpenStream stream = client.stream(dialect, "m");
            stream.readUntil(opening);
            seen.open();

            assertThat(stream.readAll()).startsWith(opening + errorEvent).doesNotContain("[DONE]");
        }
        assertThat(b.requests()).isEmpty();
    }

    @Test
    void aMessagesStreamThatLacksOnlyItsTerminalEventNeverLooksFinished() {
        Sample dialect = Sample.MESSAGES;
        configureModels(dialect, M_ALONE, "");
        a.next(Script.stream(dialect.events().subList(0, dialect.events().size() - 1)));

        assertThat(client.stream(dialect, "m").readAll())
                .contains("wörld", "\"error\"")
                .doesNotContain("stop_reason");
    }

    @Test
    void aGeminiStreamGoesOnAfterTheFinishReasonOfABuiltInTool() {
        Sample dialect = Sample.GEMINI;
        configureModels(dialect, M_ALONE, "");
        String round = """
                data: {"candidates":[{"content":{"parts":[{"executableCode":{"code":"print(1)"}}]},"finishReason":"STOP"}],\
                "usageMetadata":{"promptTokenCount":10}}

                """;
        a.next(Script.stream(round, dialect.stream()), Script.stream(round).send(dialect.opening()));

        assertThat(client.stream(dialect, "m").readAll()).isEqualTo(round + dialect.stream());
        assertThat(client.stream(dialect, "m").readAll()).contains("Hello", "ended before it was complete");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        CHAT      | (: keep-alive\\n\\n)+
        RESPONSES | event: response.created\\n.*\\n\\n(event: keepalive\\n.*\\n\\n)+
        MESSAGES  | (event: ping\\n.*\\n\\n)+
        GEMINI    | \\n+
        """)
    void heartbeatsKeepASilentStreamAliveAndItCanStillFallBack(Sample dialect, String heartbeats) {
        configureModels(dialect, M_THEN_F, "heartbeat: 40ms");
        Gate heard = new Gate();
        a.next(Script.stream().waitFor(heard).send(ERROR_EVENT));

        OpenStream stream = client.stream(dialect, "m");
        await().untilAsserted(() -> assertThat(stream.bodySoFar()).matches(heartbeats));
        heard.open();

        assertThat(stream.readAll())
                .contains(dialect.events().subList(1, dialect.events().size()))
                .doesNotContain("Overloaded");
        assertThat(stream.status()).isEqualTo(200);
        assertThat(stream.header("x-drover-provider")).isNull();
    }

    @Test
    void theLastTargetMayTakeLongerThanFirstContentTimeout() {
        configureModels(M_ALONE, "first-content-timeout: 50ms");
        a.next(Script.stream().pause(Duration.ofMillis(250)).send(Sample.CHAT.events()));

        assertThat(client.stream(Sample.CHAT, "m").readAll()).isEqualTo(Sample.CHAT.stream());
        assertThat(a.requests()).hasSize(1);
    }
}
