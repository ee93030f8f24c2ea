package io.drover.gateway.failover;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.Gate;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests how calls wait, fall back or are refused when a provider's quota is used up. */
class QuotasTest extends FailoverTestBase {

    private static final String ONE_SLOT = "{name: m, deployments: [{provider: a, max-concurrent: 1}]}";
    private static final String WAITING = "/keys/0/quota/waiting";

    @Test
    void aKeyThatReportsNothingLeftIsPassedOverBeforeAny429() {
        configureModels(M_POOLED, "");
        pool.next(Script.ok(Sample.CHAT.reply())
                .header("x-ratelimit-remaining-requests", "0")
                .header("x-ratelimit-reset-requests", "1m0s"));

        answeringProviders(5);

        assertThat(pool.requests()).map(FailoverTestBase::keyOf).containsOnlyOnce(keyOf(pool.request(0)));
    }

    @Test
    void configuredRpmHoldsForEachKeyAndThenTheFallbackAnswers() {
        configureModels(
                "{name: m, deployments: [{provider: pool, rpm: 2}], fallbacks: [f]}, {name: f, deployments: [{provider: b}]}",
                "");

        assertThat(answeringProviders(5)).containsExactly("pool", "pool", "pool", "pool", "b");
    }

    @Test
    void aShortRetryAfterIsWaitedOutAndUsesNoAttempt() {
        configureModels(M_ALONE, "attempts: 1");
        Script limited = error(429, "").header("retry-after-ms", "100");
        a.next(limited, limited);

        assertThat(answeringProvider()).isEqualTo("a");
        assertThat(a.requests()).hasSize(3);
    }

    @Test
    void aRetryAfterBeyondQueueTimeoutIsPassedOnAndTheProviderIsLeftAlone() {
        configureModels(M_ALONE, "");
        a.always(error(429, "").header("retry-after", "120"));

        for (ClientResponse answer : List.of(client.chat("m"), client.chat("m"))) {
            assertThat(answer.status()).isEqualTo(429);
            assertThat(answer.header("retry-after")).asInt().isBetween(100, 120);
        }
        assertThat(a.requests()).hasSize(1);
    }

    @Test
    void waitingCallsAreServedByPriority() {
        configureModels(ONE_SLOT, "queue-timeout: 5m");
        OpenStream holder = holdTheOnlySlot();
        List<OpenStream> waiting = new ArrayList<>();
        for (String priority : List.of("5", "1", "3")) {
            waiting.add(client.header("x-drover-priority", priority)
                    .open(
                            "/v1/chat/completions",
                            Sample.CHAT.request("m", false).replace("Say hello", priority)));
            awaitDeploymentField("m@a", WAITING, Integer.toString(waiting.size()));
        }
        assertThat(drover.scrape().sum("drover_queue_waiting", "deployment=m@a"))
                .isEqualTo(3);

        holder.hangUp();

        assertThat(waiting).map(OpenStream::status).containsOnly(200);
        assertThat(a.requests())
                .map(request -> request.json().at("/messages/0/content").asString())
                .endsWith("1", "3", "5");
    }

    @Test
    void aQueuedStreamGetsNoHeartbeatSoThatItsStatusCanStillBe429() {
        configureModels(ONE_SLOT, "queue-timeout: 2500ms, heartbeat: 2s");
        OpenStream holder = holdTheOnlySlot();

        OpenStream queued = client.stream(Sample.CHAT, "m");

        assertThat(queued.status()).isEqualTo(429);
        assertThat(queued.header("retry-after")).isEqualTo("1");
        assertThat(deploymentField("m@a", WAITING)).isEqualTo("0");
        holder.hangUp();
    }

    @Test
    void pastTheBoundOnBytesInFlightACallGets503UntilMemoryIsReleased() {
        ScriptedProvider provider = serve(
                "openai", "max-request-size: 4KB", "max-bytes-in-flight: 4KB", "resilience: {queue-timeout: 100ms}");
        Gate refused = new Gate();
        provider.next(Script.status(200).waitFor(refused).send(Sample.CHAT.reply()));
        String large = Sample.CHAT.request("m", false).replace("Say hello", "x".repeat(3000));
        OpenStream first = client.open("/v1/chat/completions", large);
        provider.request(0);

        ClientResponse second = client.post("/v1/chat/completions", large);
        refused.open();
        first.readAll();

        assertThat(second.status()).isEqualTo(503);
        assertThat(second.header("retry-after")).isEqualTo("1");
        assertThat(client.post("/v1/chat/completions", large).status()).isEqualTo(200);
    }

    private OpenStream holdTheOnlySlot() {
        a.next(Script.stream(Sample.CHAT.opening()).stall());
        OpenStream holder = client.stream(Sample.CHAT, "m");
        holder.readUntil("Hello");
        return holder;
    }
}
