package io.drover.ledger;

import io.drover.conversation.Dialect;
import java.time.Instant;
import java.util.List;

/**
 * One finished call. It holds no prompt, reply or secret.
 *
 * @param status for a stream that failed after its 200, the status that the failure would have had
 * @param outcome {@code ok}, or a failure's label
 * @param firstContentNanos zero unless it was a stream that had content
 */
public record CallRecord(
        String id,
        Instant startedAt,
        Caller caller,
        Route route,
        int status,
        String outcome,
        long latencyNanos,
        long firstContentNanos,
        List<AttemptRecord> attempts) {
    public static final String OK = "ok";

    /** What is not known is empty. */
    public record Caller(String keyId, String key, String client, String session, String requestId, String traceId) {}

    /** What answered, or else was last tried or asked for. What is not known is empty. */
    public record Route(Dialect dialect, boolean stream, String model, String modelLabel, String provider) {}

    public Bill bill() {
        Bill sum = Bill.NOTHING;
        for (AttemptRecord attempt : attempts) {
            sum = sum.plus(attempt.bill());
        }
        return sum;
    }
}
