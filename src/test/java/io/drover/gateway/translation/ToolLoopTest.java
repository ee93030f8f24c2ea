package io.drover.gateway.translation;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.testing.GatewayTest;
import io.drover.testing.ReceivedRequest;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests that tool calls, their results and reasoning state survive translation between each pair of dialects. */
class ToolLoopTest extends GatewayTest {
    private static final String STATE = "c3RhdGU=";

    static Stream<Arguments> dialectPairs() {
        return Stream.of(Sample.values())
                .flatMap(caller -> Stream.of(Sample.values())
                        .filter(provider -> provider != caller)
                        .map(provider -> Arguments.of(caller, provider)));
    }

    @ParameterizedTest
    @MethodSource("dialectPairs")
    void aLoopReturnsTheCallItsResultAndItsReasoningState(Sample caller, Sample provider) {
        serve(provider, caller).next(ToolLoopClient.toolCall(provider));
        ToolLoopClient agent = new ToolLoopClient(caller);

        agent.runTool(agent.ask(client));

        assertThat(agent.ask(client).body()).contains("Hello wörld");
        ReceivedRequest second = provider("first").request(1);
        assertThat(second.body())
                .contains(STATE, "a.txt", "File text")
                .doesNotContain(ReasoningEnvelope.PREFIX, "no result");
        assertThat(second.json().findValuesAsString("name")).containsOnly("read");
    }

    @ParameterizedTest
    @MethodSource("dialectPairs")
    void aFallbackInMidLoopSeesNoForeignStateAndTheIssuerGetsItsOwnAgain(Sample caller, Sample provider) {
        // The fallback speaks the caller's dialect, so its request would normally be passed on unchanged.
        serve(provider, caller).next(ToolLoopClient.toolCall(provider), Script.status(500, "{}"));
        ToolLoopClient agent = new ToolLoopClient(caller);
        agent.runTool(agent.ask(client));

        assertThat(agent.ask(client).header("x-drover-provider")).isEqualTo("second");
        assertThat(provider("second").onlyRequest().body())
                .contains("a.txt", "File text")
                .doesNotContain(STATE, ReasoningEnvelope.PREFIX, ReasoningEnvelope.GENERATED_ID_MARKER);

        agent.ask(client);
        assertThat(provider("first").request(2).body()).contains(STATE);
    }

    @Test
    void geminiIsToldThatAnotherModelMadeACall() {
        serve(Sample.MESSAGES, Sample.GEMINI).next(ToolLoopClient.toolCall(Sample.MESSAGES), Script.status(500, "{}"));
        ToolLoopClient agent = new ToolLoopClient(Sample.RESPONSES);
        agent.runTool(agent.ask(client));

        agent.ask(client);

        assertThat(provider("second").onlyRequest().json().findValuesAsString("thoughtSignature"))
                .containsExactly("skip_thought_signature_validator");
    }

    @ParameterizedTest
    @EnumSource(names = {"CHAT", "MESSAGES"})
    void stateThatItsIssuerRefusesIsLeftOutOnce(Sample caller) {
        serve(Sample.MESSAGES, Sample.GEMINI).next(ToolLoopClient.toolCall(Sample.MESSAGES), Script.status(400, """
                {"type":"error","error":{"type":"invalid_request_error","message":"Invalid `signature` in `thinking` block"}}"""));
        ToolLoopClient agent = new ToolLoopClient(caller);
        agent.runTool(agent.ask(client));

        agent.ask(client);

        assertThat(provider("first").requests())
                .map(request -> request.body().contains(STATE))
                .containsExactly(false, true, false);
    }

    @Test
    void stateThatIsCachedForAChatCallerBelongsToItsKey() {
        serve(Sample.MESSAGES, Sample.GEMINI).next(ToolLoopClient.toolCall(Sample.MESSAGES));
        ToolLoopClient agent = new ToolLoopClient(Sample.CHAT);
        agent.runTool(agent.ask(client));

        agent.ask(admin);

        assertThat(provider("first").request(1).body()).contains("File text").doesNotContain(STATE);
    }

    @ParameterizedTest
    @MethodSource("dialectPairs")
    void aStreamIsTranslatedWithItsTextAndItsCounts(Sample caller, Sample provider) {
        serve(provider, caller);

        String stream = client.open(caller.path("m", true), withTools(caller)).readAll();

        assertThat(stream)
                .contains("Hello", "wörld")
                .containsPattern("(?i)(output_tokens|completion_tokens|candidatesTokenCount)\":5");
        assertThat(provider("first").onlyRequest().target())
                .endsWith(provider.path("upstream", true).replace("/v1/", "/"));
    }

    /** Returns a streamed request. A Chat request gets tools, because only then is it sent to OpenAI as Responses. */
    private static String withTools(Sample caller) {
        String tools =
                caller == Sample.CHAT ? "\"tools\":[{\"type\":\"function\",\"function\":{\"name\":\"read\"}}]," : "";
        return "{" + tools + caller.request("m", true).substring(1);
    }

    private ScriptedProvider serve(Sample first, Sample fallback) {
        configure("""
                providers:
                  - {name: first, type: %s, base-url: <first>, api-keys: [first-secret]}
                  - {name: second, type: %s, base-url: <second>, api-keys: [second-secret]}
                models:
                  - {name: m, deployments: [{provider: first, model: upstream}], accepts: {tools-need-responses: %s}, fallbacks: [f]}
                  - {name: f, deployments: [{provider: second}]}
                """.formatted(
                        first == Sample.CHAT ? "deepseek" : first.providerType(),
                        fallback.providerType(),
                        first == Sample.RESPONSES));
        return provider("first");
    }
}
