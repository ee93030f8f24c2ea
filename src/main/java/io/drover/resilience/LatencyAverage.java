package io.drover.resilience;

import java.time.Duration;
import java.util.OptionalDouble;

/**
 * An exponential moving average of latency in milliseconds. It restarts after five minutes without
 * a sample.
 */
final class LatencyAverage {
    private static final double WEIGHT_OF_NEWEST = 0.3;
    private static final long STALE_MILLIS = Duration.ofMinutes(5).toMillis();

    private OptionalDouble average = OptionalDouble.empty();
    private long measuredAt;

    synchronized void add(double millis, long now) {
        double before = recentAverage(now).orElse(millis);
        average = OptionalDouble.of(before + WEIGHT_OF_NEWEST * (millis - before));
        measuredAt = now;
    }

    synchronized OptionalDouble average() {
        return average;
    }

    synchronized OptionalDouble recentAverage(long now) {
        return now - measuredAt < STALE_MILLIS ? average : OptionalDouble.empty();
    }
}
