package io.drover.capture;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import org.springframework.stereotype.Component;

/** Counts what became of captured calls, and the bytes that are stored. */
@Component
final class CaptureMetrics {
    private final Map<CaptureState, Counter> calls = new EnumMap<>(CaptureState.class);
    private volatile long storedBytes;

    CaptureMetrics(MeterRegistry meters) {
        for (CaptureState state : EnumSet.complementOf(EnumSet.of(CaptureState.ERASED))) {
            calls.put(
                    state,
                    Counter.builder("drover.capture.calls")
                            .description("Captured calls, by what became of their content")
                            .tag("result", state.label())
                            .register(meters));
        }
        Gauge.builder("drover.capture.stored.bytes", () -> storedBytes)
                .description("Captured content in the database, of all replicas")
                .register(meters);
    }

    void count(CaptureState state, int count) {
        Objects.requireNonNull(calls.get(state)).increment(count);
    }

    void setStoredBytes(long bytes) {
        storedBytes = bytes;
    }
}
