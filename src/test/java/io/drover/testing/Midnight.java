package io.drover.testing;

import static java.time.ZoneOffset.UTC;

import java.time.Duration;
import java.time.LocalTime;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Keeps a test from spanning two days, at whose border spend starts again. JUnit finds it as a service. */
public final class Midnight implements BeforeEachCallback {
    private static final Duration LONGEST_TEST = Duration.ofMinutes(1);

    @Override
    public void beforeEach(ExtensionContext context) throws InterruptedException {
        Duration left = Duration.between(LocalTime.now(UTC), LocalTime.MAX);
        if (left.compareTo(LONGEST_TEST) < 0) {
            Thread.sleep(left.plusSeconds(1).toMillis());
        }
    }
}
