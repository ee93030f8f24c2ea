package io.drover.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.drover.limits.ByteBudget;
import io.drover.testing.Client;
import io.drover.testing.Gate;
import io.drover.testing.GatewayTest;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TreeRoomTest extends GatewayTest {
    private static final String LONG_TEXT = "x".repeat(300_000);

    private final TreeRoom room = new TreeRoom(
            new ByteBudget("Try again.", () -> new ByteBudget.Bounds(3 << 20, 3 << 20, 0, 0, Duration.ZERO)));

    @Test
    void aSecondLargeRequestFitsOnceTheFirstIsOnlyBytesButASmallOneAlwaysDoes() {
        byte[] large = ("[\"" + LONG_TEXT + "\"]").getBytes(UTF_8);
        TreeRoom.Hold first = room.hold(large);

        assertThatThrownBy(() -> room.hold(large)).hasMessageContaining("Try again");
        room.hold(("[\"" + "x".repeat(250_000) + "\"]").getBytes(UTF_8)).close();

        first.shrinkTo("key", large.length);
        room.hold(large).close();
        first.close();
        first.close();
        assertThat(room.held()).isZero();
    }

    @Test
    void manyTinyValuesWeighMoreThanOneLongString() {
        byte[] tiny = ("[" + "{},".repeat(100_000) + "{}]").getBytes(UTF_8);

        assertThatThrownBy(() -> room.hold(tiny)).hasMessageContainingAll("about 30 MB", "has 3 MB");
        assertThat(room.held()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTranslationIsCountedAtItsOwnSizeUntilTheProviderAnswers(boolean stored) {
        TreeRoom shared = drover.bean(TreeRoom.class);
        Gate gate = new Gate();
        ScriptedProvider provider =
                serve("anthropic").next(Script.status(200).waitFor(gate).send(Sample.MESSAGES.reply()));
        Client caller = stored ? client.header("x-drover-memory", "long-turn") : client;

        try (OpenStream call = caller.open(
                "/v1/chat/completions",
                "{\"model\":\"m\",\"messages\":[{\"role\":\"user\",\"content\":\"" + LONG_TEXT + "\"}]}")) {
            assertThat((long) provider.request(0).body().length()).isEqualTo(shared.held());
            gate.open();
            assertThat(call.status()).isEqualTo(200);
        }
        await().until(() -> shared.held() == 0);
    }
}
