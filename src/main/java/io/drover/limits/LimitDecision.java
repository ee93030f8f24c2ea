package io.drover.limits;

import io.drover.common.RateLimits;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The answer to a request for room. */
public sealed interface LimitDecision {
    /** Room that is held until it is released. Releasing it again does nothing. */
    final class Lease implements LimitDecision {
        private final AtomicBoolean open = new AtomicBoolean(true);
        private final LongConsumer onRelease;

        public Lease(LongConsumer onRelease) {
            this.onRelease = onRelease;
        }

        /** @param tokens how many were really used, in place of those reserved */
        public void release(long tokens) {
            if (open.getAndSet(false)) {
                onRelease.accept(tokens);
            }
        }
    }

    /**
     * @param limit what is used up, in words
     * @param retryAfter absent where room comes when some other call ends
     */
    record Refusal(String limit, @Nullable Duration retryAfter) implements LimitDecision {
        static Refusal ofRequests(RateLimits limits, Duration wait) {
            return new Refusal(limits.rpm() + " requests per minute", wait);
        }

        static Refusal ofTokens(RateLimits limits, Duration wait) {
            return new Refusal(limits.tpm() + " tokens per minute", wait);
        }

        static Refusal ofConcurrency(RateLimits limits) {
            return new Refusal(limits.maxConcurrent() + " calls at once", null);
        }
    }
}
