package io.drover.mcp.upstream.stdio;

import java.time.Duration;
import java.util.function.LongSupplier;

/** Spaces out the starts of a server whose processes keep failing. */
final class RestartBackoff {

    private static final Duration FIRST_DELAY = Duration.ofMillis(250);
    private static final Duration MAX_DELAY = Duration.ofSeconds(30);

    private final LongSupplier nanoTime;
    private long delayNanos;
    private long failedAt;
    private String lastFailure = "";

    RestartBackoff(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    /** Returns how long it is until a process may be started. */
    synchronized Duration remaining() {
        return Duration.ofNanos(delayNanos == 0 ? 0 : Math.max(0, delayNanos - (nanoTime.getAsLong() - failedAt)));
    }

    synchronized String lastFailure() {
        return lastFailure;
    }

    /** Processes that fail together count as one failure. */
    synchronized void onFailure(String reason) {
        lastFailure = reason;
        if (remaining().isZero()) {
            delayNanos = Math.min(Math.max(delayNanos * 2, FIRST_DELAY.toNanos()), MAX_DELAY.toNanos());
            failedAt = nanoTime.getAsLong();
        }
    }

    synchronized void onSuccess() {
        delayNanos = 0;
    }
}
