package io.drover.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Dialect;
import io.drover.config.Settings;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.util.unit.DataSize;

/** Tests the queue's bounds while nothing is written, as when the database hangs. */
class CaptureQueueTest {
    private static final Settings.CaptureEntry SETTINGS =
            new Settings.CaptureEntry(true, Duration.ofDays(1), DataSize.ofMegabytes(16), DataSize.ofGigabytes(2));

    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final CaptureQueue queue = new CaptureQueue(new CaptureMetrics(meters), meters);

    @Test
    void aKeyThatFillsItsMemoryLeavesRoomForAnother() {
        byte[] request = new byte[2 * 1024 * 1024];

        assertThat(Stream.generate(() -> add("busy", request)).limit(5000).anyMatch(CaptureState.BUSY::equals))
                .isTrue();
        assertThat(add("quiet", request)).isEqualTo(CaptureState.KEPT);
        assertThat(meters.get("drover.capture.bytes.in.flight").gauge().value())
                .isBetween(1.0, Runtime.getRuntime().maxMemory() / 12.0);
    }

    @Test
    void aKeyGetsHalfOfThePlacesAndTheRestOfItsCallsAreCounted() {
        for (int i = 0; i < 5010; i++) {
            add("busy", new byte[1]);
        }
        add("quiet", new byte[1]);

        assertThat(meters.get("drover.capture.calls")
                        .tag("result", "busy")
                        .counter()
                        .count())
                .isEqualTo(10);
    }

    @Test
    void theWriterIsCalledOnceAnEntryCanBeTaken() {
        List<CaptureQueue.Entry> taken = new ArrayList<>();
        queue.onAdded(() -> taken.addAll(queue.takeBatch()));

        add("only", new byte[1]);

        assertThat(taken).extracting(CaptureQueue.Entry::keyId).containsExactly("only");
        assertThat(queue.isEmpty()).isTrue();
    }

    private CaptureState add(String keyId, byte[] request) {
        ContentDraft draft = queue.open(keyId, Dialect.CHAT, SETTINGS);
        draft.setRequest(request);
        queue.add("call", keyId, draft);
        return draft.state();
    }
}
