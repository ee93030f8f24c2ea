package io.drover.gateway.failover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.gateway.body.HeapBudgets;
import io.drover.limits.MemoryBudget;
import io.drover.testing.Gate;
import io.drover.testing.IssuedKey;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests hedging, which starts a second attempt when a stream's first content is slow. */
class HedgingTest extends FailoverTestBase {

    /** A model's hedge budget survives a reload, so each test has a model of its own. */
    private final String model = "m" + secret;

    private final String twoDeployments =
            "{name: " + model + ", deployments: [{provider: a}, {provider: b, weight: 0}]}";

    @Test
    void theFirstContentWinsTheLoserIsClosedAndBothAreBilled() {
        configureModels(twoDeployments, "hedge-after: 100ms");
        a.next(Script.stream().head().stall());

        OpenStream stream = client.stream(Sample.CHAT, model);

        assertThat(stream.readAll()).isEqualTo(Sample.CHAT.stream());
        assertThat(stream.header("x-drover-provider")).isEqualTo("b");
        await().until(a.request(0)::closedByGateway);
        for (String provider : List.of("provider=a", "provider=b")) {
            await().until(() -> metricIncrease("drover_tokens_total", provider, "type=input") > 0);
        }
    }

    @Test
    void aHedgeThatFailsLeavesTheFirstAttemptRunning() {
        configureModels(twoDeployments, "hedge-after: 30ms, breaker: {failures: 1}");
        Gate hedgeFailed = new Gate();
        a.next(Script.stream().waitFor(hedgeFailed).send(Sample.CHAT.events()));
        b.next(error(500, ""));

        OpenStream stream = client.stream(Sample.CHAT, model);
        awaitDeploymentField(model + "@b", "/breaker", "open");
        hedgeFailed.open();

        assertThat(stream.readAll()).isEqualTo(Sample.CHAT.stream());
        assertThat(a.requests()).hasSize(1);
    }

    @Test
    void aCrowdOfSlowCallsGetsNoMoreHedgesThanTheHedgeBudget() {
        configureModels(twoDeployments, "hedge-after: 30ms, heartbeat: 300ms");
        Gate counted = new Gate();
        Script slow = Script.stream().waitFor(counted).send(Sample.CHAT.events());
        a.always(slow);
        b.always(slow);

        List<OpenStream> streams = Stream.generate(() -> client.stream(Sample.CHAT, model))
                .limit(19)
                .toList();
        // A heartbeat shows that the time for this call's hedge has passed.
        streams.forEach(stream -> stream.readUntil("keep-alive"));
        b.request(9);
        counted.open();

        assertThat(streams).allSatisfy(stream -> assertThat(stream.readAll()).endsWith("[DONE]\n\n"));
        assertThat(b.requests()).hasSizeBetween(10, 11);
    }

    @Test
    void aHedgeThatTheBudgetCannotHoldLeavesItsTargetForFailover() {
        configureModels(
                twoDeployments.replace("deployments", "price: {input: 1, output: 1000}, deployments"),
                "hedge-after: 10ms, heartbeat: 100ms");
        Gate hedgeRefused = new Gate();
        a.next(Script.status(500).waitFor(hedgeRefused));
        IssuedKey key = drover.issueKey("'name': '" + secret + "', 'budget': {'usd': 1, 'period': 'day'}");

        OpenStream stream = key.client().stream(Sample.CHAT, model);
        stream.readUntil("keep-alive");
        assertThat(b.requests()).isEmpty();
        hedgeRefused.open();

        assertThat(stream.readAll()).endsWith("[DONE]\n\n");
        assertThat(b.requests()).hasSize(1);
    }

    @Test
    void aHedgeThatTheHeapCannotHoldLeavesItsTargetForFailover() {
        configure("""
                providers:
                  - {name: a, type: openai, base-url: <a>, api-keys: [k]}
                  - {name: b, type: anthropic, base-url: <b>, api-keys: [k]}
                models: [%s]
                resilience: {hedge-after: 10ms, heartbeat: 100ms}
                """.formatted(twoDeployments));
        Gate hedgeRefused = new Gate();
        a.next(Script.status(500).waitFor(hedgeRefused));
        b.next(Script.stream().send(Sample.MESSAGES.events()));
        String large = "{\"model\":\"%s\",\"stream\":true,\"messages\":[{\"role\":\"user\",\"content\":\"%s\"}]}"
                .formatted(model, "x".repeat(300_000));

        // Only the hedge is translated, so only it needs room.
        MemoryBudget trees = drover.bean(HeapBudgets.class).parsing();
        MemoryBudget.Hold all = trees.open("another key");
        all.forceResize(trees.bounds().totalBytes());
        try (all;
                OpenStream stream = client.open("/v1/chat/completions", large)) {
            stream.readUntil("keep-alive");
            assertThat(b.requests()).isEmpty();
            all.close();
            hedgeRefused.open();

            assertThat(stream.readAll()).endsWith("[DONE]\n\n");
            assertThat(b.requests()).hasSize(1);
        }
    }

    @Test
    void aWholeReplyIsNeverHedged() {
        configureModels(twoDeployments, "hedge-after: 10ms");
        a.next(Script.status(200).pause(Duration.ofMillis(150)).send(Sample.CHAT.reply()));

        assertThat(client.chat(model).header("x-drover-provider")).isEqualTo("a");
        assertThat(b.requests()).isEmpty();
    }
}
