package io.drover.testing;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.netty.buffer.ByteBufAllocator;
import org.junit.jupiter.api.Test;
import reactor.netty.resources.LoopResources;

class GuardsTest {
    @Test
    void blockingAnEventLoopFailsTheTest() {
        LoopResources loops = LoopResources.create("guarded", 1, true);
        loops.onServer(false)
                .submit(() -> {
                    Thread.sleep(1);
                    return "slept";
                })
                .awaitUninterruptibly();
        loops.dispose();

        assertThatThrownBy(Guards::checkNothingBlocked).cause().hasMessageContaining("sleep");
    }

    @Test
    void aBufferThatIsNeverReleasedFailsTheTest() {
        ByteBufAllocator.DEFAULT.directBuffer(1).touch("forgotten on purpose");

        await().untilAsserted(() ->
                assertThatThrownBy(Guards::checkNothingLeaked).hasMessageContaining("forgotten on purpose"));
    }
}
