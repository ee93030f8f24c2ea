package io.drover.model;

import static java.util.Objects.requireNonNullElse;

import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Positive;
import java.time.Duration;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * A model's timeouts, its limit on attempts, and the settings of its circuit breakers.
 *
 * @param heartbeat how long a stream may be silent before the caller is sent a keep-alive
 * @param hedgeAfter how long a stream may lack content before a second deployment is also tried, or null for never
 */
public record ResilienceSettings(
        int attempts,
        Duration connectTimeout,
        Duration firstContentTimeout,
        Duration idleTimeout,
        Duration totalTimeout,
        Duration queueTimeout,
        Duration heartbeat,
        Breaker breaker,
        @Nullable Duration hedgeAfter) {

    public static final ResilienceSettings DEFAULTS = new ResilienceSettings(
            5,
            Duration.ofSeconds(10),
            Duration.ofMinutes(2),
            Duration.ofMinutes(2),
            Duration.ofMinutes(15),
            Duration.ofSeconds(30),
            Duration.ofSeconds(45),
            new Breaker(5, Duration.ofMinutes(1), 3),
            null);

    public record Breaker(int failures, Duration openFor, int halfOpenCalls) {}

    /** A {@code resilience} section of the configuration. A null value is inherited. */
    public record Entry(
            @Positive @Max(100) @Nullable Integer attempts,

            @DurationMin(millis = 1, message = POSITIVE_DURATION_MESSAGE) @Nullable
            Duration connectTimeout,

            @DurationMin(millis = 1, message = POSITIVE_DURATION_MESSAGE) @Nullable
            Duration firstContentTimeout,

            @DurationMin(millis = 1, message = POSITIVE_DURATION_MESSAGE) @Nullable
            Duration idleTimeout,

            @DurationMin(millis = 1, message = POSITIVE_DURATION_MESSAGE) @Nullable
            Duration totalTimeout,

            @Nullable Duration queueTimeout,

            @DurationMin(millis = 1, message = POSITIVE_DURATION_MESSAGE) @Nullable
            Duration heartbeat,

            @DefaultValue @Valid BreakerEntry breaker,

            @DurationMin(millis = 1, message = POSITIVE_DURATION_MESSAGE) @Nullable
            Duration hedgeAfter) {}

    public record BreakerEntry(
            @Positive @Max(100_000) @Nullable Integer failures,

            @DurationMin(millis = 1, message = POSITIVE_DURATION_MESSAGE) @Nullable
            Duration openFor,

            @Positive @Max(1000) @Nullable Integer halfOpenCalls) {}

    public static final String POSITIVE_DURATION_MESSAGE = "must be longer than zero";

    public ResilienceSettings withOverrides(Entry entry) {
        return new ResilienceSettings(
                requireNonNullElse(entry.attempts(), attempts),
                requireNonNullElse(entry.connectTimeout(), connectTimeout),
                requireNonNullElse(entry.firstContentTimeout(), firstContentTimeout),
                requireNonNullElse(entry.idleTimeout(), idleTimeout),
                requireNonNullElse(entry.totalTimeout(), totalTimeout),
                requireNonNullElse(entry.queueTimeout(), queueTimeout),
                requireNonNullElse(entry.heartbeat(), heartbeat),
                new Breaker(
                        requireNonNullElse(entry.breaker().failures(), breaker.failures()),
                        requireNonNullElse(entry.breaker().openFor(), breaker.openFor()),
                        requireNonNullElse(entry.breaker().halfOpenCalls(), breaker.halfOpenCalls())),
                entry.hedgeAfter() == null ? hedgeAfter : entry.hedgeAfter());
    }
}
