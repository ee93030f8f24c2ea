package io.drover.capture;

import io.drover.capture.CaptureRepository.StoredCall;
import io.drover.common.Ids;
import io.drover.config.LiveConfig;
import io.drover.ledger.CallRecord;
import io.drover.ledger.JumpTolerantClock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Component;

/**
 * Holds the stored content to {@code capture.retention} and {@code capture.max-size}. Each method does one short
 * transaction, and returns whether it found anything to remove.
 */
@Component
final class CapturePruner {
    private static final int MAX_CALLS_PER_STEP = 64;

    private final CaptureRepository repository;
    private final CaptureMetrics metrics;
    private final LiveConfig config;
    private final JumpTolerantClock clock;

    CapturePruner(CaptureRepository repository, CaptureMetrics metrics, LiveConfig config, JumpTolerantClock clock) {
        this.repository = repository;
        this.metrics = metrics;
        this.config = config;
        this.clock = clock;
    }

    boolean deleteExpired() {
        Duration retention = config.current().settings().capture().retention();
        Instant now = clock.earliest();
        // Ids do not sort before 1970.
        Instant cutoff = retention.toSeconds() < now.getEpochSecond() ? now.minus(retention) : Instant.EPOCH;
        List<StoredCall> expired =
                repository.findBefore(Ids.lowestAt(CallRecord.ID_PREFIX, cutoff), MAX_CALLS_PER_STEP);
        if (!expired.isEmpty()) {
            repository.delete(expired);
        }
        return !expired.isEmpty();
    }

    /** The key that holds the most gives up its oldest calls, so a busy key cannot push out those of a quiet one. */
    boolean evictExcess() {
        long maxBytes = config.current().settings().capture().maxSize().toBytes();
        CaptureRepository.Usage usage = repository.usage();
        metrics.setStoredBytes(usage.totalBytes());
        long excess = Math.max(usage.totalBytes() - maxBytes, usage.largestKeyBytes() - maxBytes / 2);
        int evicted = excess <= 0 ? 0 : repository.evictOldest(usage.largestKeyId(), excess, MAX_CALLS_PER_STEP);
        metrics.count(CaptureState.EVICTED, evicted);
        return evicted > 0;
    }
}
