package io.drover.gateway.body;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.drover.limits.MemoryBudget;
import io.drover.testing.Gate;
import io.drover.testing.GatewayTest;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the limit on the memory that parsed requests may take. */
class ParseMemoryBudgetTest extends GatewayTest {
    private static final String LONG_TEXT = "x".repeat(300_000);

    private final ParseMemoryBudget parseMemory = new ParseMemoryBudget(
            new MemoryBudget("Try again.", () -> new MemoryBudget.Bounds(3 << 20, 3 << 20, 0, 0, Duration.ZERO)));

    @Test
    void aSecondLargeRequestFitsOnceTheFirstIsOnlyBytesButASmallOneAlwaysDoes() {
        byte[] large = ("[\"" + LONG_TEXT + "\"]").getBytes(UTF_8);
        ParseMemoryBudget.Hold first = parseMemory.reserveFor(large);

        assertThatThrownBy(() -> parseMemory.reserveFor(large)).hasMessageContaining("Try again");
        parseMemory
                .reserveFor(("[\"" + "x".repeat(250_000) + "\"]").getBytes(UTF_8))
                .close();

        first.shrinkTo("key", large.length);
        parseMemory.reserveFor(large).close();
        first.close();
        first.close();
        assertThat(parseMemory.heldBytes()).isZero();
    }

    @Test
    void manyTinyValuesWeighMoreThanOneLongString() {
        byte[] tiny = ("[" + "{},".repeat(100_000) + "{}]").getBytes(UTF_8);

        assertThatThrownBy(() -> parseMemory.reserveFor(tiny)).hasMessageContainingAll("about 30 MB", "has 3 MB");
        assertThat(parseMemory.heldBytes()).isZero();
    }

    @Test
    void theValuesInAToolCallsArgumentsWeighAsMuch() {
        byte[] call = ("{\"arguments\":\"[" + "{},".repeat(100_000) + "{}]\"}").getBytes(UTF_8);

        assertThatThrownBy(() -> parseMemory.reserveFor(call)).hasMessageContaining("about 30 MB");
    }

    @Test
    void aLargeExportGoesAloneAndWeighsMoreThanATranslation() {
        assertThat(parseMemory.<Long>withMemoryForExport("key", 400_000, tokens -> parseMemory.heldBytes()))
                .isEqualTo(3 << 20);
        assertThat(parseMemory.heldBytes()).isZero();
    }

    @Test
    void theNamesOfRenamedToolsAreCountedWithTheirRequest() {
        ScriptedProvider provider = serve("anthropic").next(Script.status(200).stall());
        String tools = IntStream.range(0, 1000)
                .mapToObj(index -> "{\"type\":\"function\",\"function\":{\"name\":\"files.read" + index + "\"}}")
                .collect(Collectors.joining(","));

        OpenStream call = client.open(
                "/v1/chat/completions",
                "{\"model\":\"m\",\"messages\":[{\"role\":\"user\",\"content\":\"Hi\"}],\"tools\":[" + tools + "]}");

        long requestBytes = provider.request(0).body().length();
        ParseMemoryBudget shared = drover.bean(ParseMemoryBudget.class);
        assertThat(shared.heldBytes()).isGreaterThan(requestBytes + 1000L * "files.read".length());
        call.hangUp();
        await().until(() -> shared.heldBytes() == 0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTranslationIsCountedAtItsOwnSizeUntilTheProviderAnswers(boolean stored) {
        ParseMemoryBudget shared = drover.bean(ParseMemoryBudget.class);
        Gate gate = new Gate();
        ScriptedProvider provider =
                serve("anthropic").next(Script.status(200).waitFor(gate).send(Sample.MESSAGES.reply()));
        TestClient caller = stored ? client.header("x-drover-memory", "long-turn") : client;

        try (OpenStream call = caller.open(
                "/v1/chat/completions",
                "{\"model\":\"m\",\"messages\":[{\"role\":\"user\",\"content\":\"" + LONG_TEXT + "\"}]}")) {
            long requestBytes = provider.request(0).body().length();
            // The translation itself keeps a few bytes beside the request.
            assertThat(shared.heldBytes()).isBetween(requestBytes, requestBytes + 64);
            gate.open();
            assertThat(call.status()).isEqualTo(200);
        }
        await().until(() -> shared.heldBytes() == 0);
    }
}
