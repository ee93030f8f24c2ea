package io.drover.gateway.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.Gate;
import io.drover.testing.GatewayTest;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Tests identical calls that share one request to the provider. A stream's headers are sent with its first keep-alive,
 * which tells these tests that a call is waiting.
 */
class SharedCallsTest extends GatewayTest {

    private final Gate gate = new Gate();
    private final ScriptedProvider provider =
            serve("openai", "cache: {enabled: true}", "resilience: {heartbeat: 20ms}");

    @Test
    void identicalCallsInFlightShareOneUpstreamCall() {
        OpenStream first =
                lead(Script.stream(Sample.CHAT.opening()).waitFor(gate).send(Sample.CHAT.rest()));
        List<OpenStream> others = List.of(follow(), follow(), follow());

        others.get(0).hangUp();
        gate.open();

        Stream.of(first, others.get(1), others.get(2)).forEach(SharedCallsTest::assertWhole);
        assertThat(provider.requests()).hasSize(1);
        awaitNoBytesInFlight();
    }

    @Test
    void whenTheFirstFailsOneOfTheOthersAsksForAll() {
        OpenStream first =
                lead(Script.stream(Sample.CHAT.opening()).waitFor(gate).cut());
        List<OpenStream> others = List.of(follow(), follow());

        gate.open();

        assertThat(first.readAll()).contains("error");
        others.forEach(SharedCallsTest::assertWhole);
        assertThat(provider.requests()).hasSize(2);
    }

    @Test
    void whenTheFirstHangsUpOneOfTheOthersAsksForAll() {
        OpenStream first = lead(Script.stream(Sample.CHAT.opening()).stall());
        List<OpenStream> others = List.of(follow(), follow());

        first.hangUp();

        others.forEach(SharedCallsTest::assertWhole);
        assertThat(provider.requests()).hasSize(2);
        awaitNoBytesInFlight();
    }

    private OpenStream lead(Script script) {
        provider.next(script);
        OpenStream stream = client.stream(Sample.CHAT, "m");
        stream.readUntil("Hello");
        return stream;
    }

    private OpenStream follow() {
        OpenStream stream = client.stream(Sample.CHAT, "m");
        assertThat(stream.status()).isEqualTo(200);
        return stream;
    }

    private static void assertWhole(OpenStream stream) {
        assertThat(stream.readAll()).containsSubsequence(Sample.CHAT.events()).doesNotContain("error");
    }
}
