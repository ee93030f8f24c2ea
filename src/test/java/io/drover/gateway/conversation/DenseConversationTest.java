package io.drover.gateway.conversation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.gateway.body.HeapBudgets;
import io.drover.limits.MemoryBudget;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A conversation of many tiny values takes far more heap than its size says. */
class DenseConversationTest extends MemoryTestBase {
    private static final String DENSE =
            "{\"messages\":[{\"role\":\"user\",\"content\":\"Hi\",\"extra\":[" + "{},".repeat(100_000) + "{}]}]}";

    private final List<MemoryBudget.Hold> others = new ArrayList<>();

    @AfterEach
    void giveRoomBack() {
        others.forEach(MemoryBudget.Hold::close);
    }

    @Test
    void itIsNotUnpackedWhereOnlyItsBytesWouldFit() {
        serve("openai", "resilience: {queue-timeout: 100ms}").always(Script.ok(Sample.CHAT.reply()));
        put(DENSE);
        leaveRoomForItsBytesAlone();

        assertThat(client.get(path).status()).isEqualTo(503);
        assertThat(remembering
                        .post(Sample.CHAT.path("m", false), Sample.CHAT.request("m", false))
                        .status())
                .isEqualTo(503);

        giveRoomBack();
        assertThat(messages()).hasSize(1);
    }

    @Test
    void aTurnWaitsForRoomForItsValues() {
        serve("openai").always(Script.ok(Sample.CHAT.reply()));
        put(DENSE);
        leaveRoomForItsBytesAlone();
        HeapBudgets budgets = drover.bean(HeapBudgets.class);
        long held = budgets.parsing().heldBytes();

        try (OpenStream turn = remembering.open(Sample.CHAT.path("m", false), Sample.CHAT.request("m", false))) {
            await().until(() ->
                    budgets.replies().heldBytes() > 0 && budgets.parsing().heldBytes() == held);
            giveRoomBack();
            assertThat(turn.status()).isEqualTo(200);
        }
        await().untilAsserted(() -> assertThat(messages()).hasSize(3));
    }

    private void leaveRoomForItsBytesAlone() {
        MemoryBudget trees = drover.bean(HeapBudgets.class).parsing();
        MemoryBudget.Hold hold = trees.open("another key");
        others.add(hold);
        hold.forceResize(trees.bounds().totalBytes() - 4_000_000);
    }
}
