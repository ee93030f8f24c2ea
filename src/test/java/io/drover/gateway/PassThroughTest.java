package io.drover.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.ClientResponse;
import io.drover.testing.Gate;
import io.drover.testing.GatewayTest;
import io.drover.testing.OpenStream;
import io.drover.testing.ReceivedRequest;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests calls whose caller and provider speak the same dialect, so that their bytes pass through. */
class PassThroughTest extends GatewayTest {
    @ParameterizedTest
    @EnumSource
    void aWholeCallChangesOnlyInTheModelsName(Sample sample) {
        String reply = sample.reply().replaceFirst("\\{", "{ \"new_field\" : [1.50, 1e3],\n");
        ScriptedProvider provider = serve(sample.providerType()).next(Script.ok(reply));
        UnaryOperator<String> request = model -> sample.request(model, false)
                .replaceFirst("\\{", "{\r\n \"new_knob\" : {\"model\": \"m\", \"n\": 0.10}, ");

        ClientResponse answer = client.post(sample.path("m", false), request.apply("m"));

        assertThat(provider.onlyRequest().body()).isEqualTo(request.apply("upstream"));
        assertThat(answer.body()).isEqualTo(reply);
        assertThat(answer.header("x-drover-model")).isEqualTo("m");
        assertThat(answer.header("x-drover-provider")).isEqualTo("p");
        assertThat(answer.header("x-drover-attempts")).isEqualTo("1");
        assertThat(answer.header("x-drover-cost-usd")).isEqualTo("0.00007");
    }

    @ParameterizedTest
    @EnumSource
    void aStreamPassesUnchangedAndAsItComes(Sample sample) {
        Gate gate = new Gate();
        ScriptedProvider provider = serve(sample.providerType())
                .next(Script.stream(sample.opening()).waitFor(gate).send(sample.rest()));

        OpenStream stream = client.stream(sample, "m");
        stream.readUntil(String.join("", sample.opening()));
        gate.open();

        assertThat(stream.readAll()).isEqualTo(sample.stream());
        assertThat(stream.header("content-type")).startsWith("text/event-stream");
        assertThat(provider.onlyRequest().body()).isEqualTo(sample.request("upstream", true));
        awaitMetricIncrease(0.00007, "drover_cost_usd_total", "model=m", "provider=p");
    }

    @ParameterizedTest
    @EnumSource
    void hangingUpInMidStreamClosesTheProvidersRequest(Sample sample) {
        ScriptedProvider provider = serve(sample.providerType())
                .next(Script.stream(sample.opening()).stall());
        OpenStream stream = client.stream(sample, "m");
        stream.readUntil(sample.opening().get(1));

        stream.hangUp();

        await().until(provider.onlyRequest()::closedByGateway);
        assertThat(output.awaitCallLog(stream.header("x-drover-call-id")).toString())
                .contains("\"outcome\":\"cancelled\"", "\"estimated\":true");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void hangingUpBeforeAnyReplyClosesTheProvidersRequest(boolean streamed) {
        ScriptedProvider provider = serve("openai").next(Script.status(200).stall());
        OpenStream call = client.open("/v1/chat/completions", Sample.CHAT.request("m", streamed));
        ReceivedRequest request = provider.request(0);

        call.hangUp();

        await().until(request::closedByGateway);
        await().until(() -> drover.scrape().sum("drover_request_bytes_in_flight") == 0);
    }
}
