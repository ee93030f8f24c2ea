package io.drover.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.Gate;
import io.drover.testing.GatewayTest;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import org.junit.jupiter.api.Test;

/** Tests that a background response is cancelled at the provider when its stream ends early. */
class BackgroundStreamsTest extends GatewayTest {

    private static final String BACKGROUND =
            "{\"background\":true," + Sample.RESPONSES.request("m", true).substring(1);

    @Test
    void aHangUpCancelsTheResponseAtTheProviderAndAFailedCancelIsTriedAgain() {
        ScriptedProvider provider = serve("openai")
                .next(Script.stream(Sample.RESPONSES.opening()).stall(), Script.status(500, "{}"), Script.ok("{}"));
        OpenStream stream = client.open("/v1/responses", BACKGROUND);
        stream.readUntil("output_item.added");

        stream.hangUp();

        assertThat(provider.request(2).target()).endsWith("/responses/resp_1/cancel");
        assertThat(provider.request(2).header("authorization")).isEqualTo("Bearer provider-secret");
    }

    @Test
    void aHangUpBeforeTheResponseHasAnIdCancelsItOnceItHasOne() {
        Gate left = new Gate();
        ScriptedProvider provider = serve("openai")
                .next(
                        Script.stream()
                                .waitFor(left)
                                .send(Sample.RESPONSES.opening())
                                .stall(),
                        Script.ok("{}"));
        OpenStream stream = client.open("/v1/responses", BACKGROUND);
        provider.request(0);

        stream.hangUp();
        awaitMetricIncrease(1, "drover_calls_total", "outcome=cancelled");
        left.open();

        assertThat(provider.request(1).target()).endsWith("/responses/resp_1/cancel");
        await().until(provider.request(0)::closedByGateway);
    }

    @Test
    void aStreamThatBreaksIsCancelledAndOneThatEndsIsNot() {
        ScriptedProvider provider = serve("openai")
                .next(
                        Script.stream(Sample.RESPONSES.events()),
                        Script.stream(Sample.RESPONSES.opening()).cut(),
                        Script.ok("{}"));

        assertThat(client.open("/v1/responses", BACKGROUND).readAll()).contains("response.completed");
        assertThat(client.open("/v1/responses", BACKGROUND).readAll()).contains("response.failed");

        assertThat(provider.request(1).target()).endsWith("/responses");
        assertThat(provider.request(2).target()).endsWith("/cancel");
    }
}
