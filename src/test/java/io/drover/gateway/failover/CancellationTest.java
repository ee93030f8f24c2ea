package io.drover.gateway.failover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;

import io.drover.common.FailureKind;
import io.drover.config.LiveConfig;
import io.drover.limits.LimitDecision;
import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.resilience.DeploymentRegistry;
import io.drover.resilience.Target;
import io.drover.testing.LoopbackServer;
import io.drover.testing.OpenStream;
import io.drover.testing.ReceivedRequest;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Tests that a cancelled call releases what it held. Each deployment allows one call and its breaker allows one probe,
 * so anything that is not released blocks the next call.
 */
class CancellationTest extends FailoverTestBase {

    private static final String BREAKER = "breaker: {failures: 1, open-for: 20ms, half-open-calls: 1}";
    private static final String ONE_SLOT = "{name: m, deployments: [{provider: a, max-concurrent: 1}]}";

    @Test
    void aQueuedCallLeavesTheQueueAndIsNeverSent() {
        halfOpen(ONE_SLOT, "");
        Target target = new Target(
                model(),
                model().deployments().get(0),
                model().deployments().get(0).provider().keys().get(0),
                true);
        LimitDecision.Lease room = (LimitDecision.Lease)
                drover.bean(DeploymentRegistry.class).quota(target).queue().tryAcquire(0);
        OpenStream stream = client.stream(Sample.CHAT, "m");
        awaitDeploymentField("m@a", "/keys/0/quota/waiting", "1");

        stream.hangUp();
        awaitDeploymentField("m@a", "/keys/0/quota/waiting", "0");
        room.release(0);

        assertAllReleased();
        assertThat(a.requests()).isEmpty();
    }

    @Test
    void aCallThatIsConnectingGivesEverythingBack() {
        AtomicBoolean accepted = new AtomicBoolean();
        try (LoopbackServer neverShakesHands = new LoopbackServer(socket -> {
            accepted.set(true);
            socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        })) {
            configure("""
                    providers: [{name: a, type: openai, base-url: "https://127.0.0.1:%d", api-keys: [%s]}]
                    models: [%s]
                    resilience: {%s}
                    """.formatted(neverShakesHands.port(), secret, ONE_SLOT, BREAKER));
            tripBreakers();
            OpenStream stream = client.stream(Sample.CHAT, "m");
            await().untilTrue(accepted);
            assertThat(deploymentField("m@a", "/keys/0/quota/concurrent_left")).isEqualTo("0");

            stream.hangUp();

            assertAllReleased();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCallWithNoContentYetClosesItsConnection(boolean streamed) {
        halfOpen(ONE_SLOT, "");
        a.next(Script.stream(Sample.CHAT.events().get(0)).stall());
        OpenStream stream = client.open("/v1/chat/completions", Sample.CHAT.request("m", streamed));
        ReceivedRequest sent = a.request(0);

        stream.hangUp();

        await().until(sent::closedByGateway);
        assertAllReleased();
    }

    @Test
    void aCallInMidContentClosesItsConnection() {
        halfOpen(ONE_SLOT, "");
        a.next(Script.stream(Sample.CHAT.opening()).stall());
        OpenStream stream = client.stream(Sample.CHAT, "m");
        stream.readUntil("Hello");

        stream.hangUp();

        await().until(a.request(0)::closedByGateway);
        assertAllReleased();
    }

    @Test
    void aHedgedCallClosesBothConnections() {
        halfOpen(
                "{name: m, deployments: [{provider: a, max-concurrent: 1}, {provider: b, max-concurrent: 1}]}",
                ", hedge-after: 20ms");
        a.next(Script.stream().stall());
        b.next(Script.stream().stall());
        OpenStream stream = client.stream(Sample.CHAT, "m");
        List<ReceivedRequest> sent = List.of(a.request(0), b.request(0));

        stream.hangUp();

        await().until(() -> sent.stream().allMatch(ReceivedRequest::closedByGateway));
        assertAllReleased();
    }

    private void halfOpen(String models, String moreResilience) {
        configureModels(models, BREAKER + moreResilience);
        tripBreakers();
    }

    private void tripBreakers() {
        for (Deployment deployment : model().deployments()) {
            drover.bean(DeploymentRegistry.class)
                    .health(deployment)
                    .acquirePermit("another")
                    .settle(FailureKind.SERVER_ERROR.because(""));
            awaitDeploymentField(deployment.id(), "/breaker", "half_open");
        }
    }

    private void assertAllReleased() {
        awaitMetricIncrease(1, "drover_calls_total", "outcome=cancelled");
        assertThat(drover.scrape().sum("drover_request_bytes_in_flight")).isZero();
        for (Deployment deployment : model().deployments()) {
            assertThat(deploymentField(deployment.id(), "/keys/0/quota/concurrent_left"))
                    .isEqualTo("1");
            assertThatCode(() -> drover.bean(DeploymentRegistry.class)
                            .health(deployment)
                            .acquirePermit("another"))
                    .doesNotThrowAnyException();
        }
    }

    private Model model() {
        return drover.bean(LiveConfig.class).current().models().get(0);
    }
}
