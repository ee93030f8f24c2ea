package io.drover.ledger;

import static java.time.ZoneOffset.UTC;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call. It holds no prompt, reply or secret.
 *
 * @param status for a stream that failed after its 200, the status that the failure would have had
 * @param outcome {@code ok}, {@code interrupted}, or a failure's label
 * @param firstContentMs absent unless it was a stream that had content
 */
public record CallRecord(
        String id,
        long startedAt,
        Caller caller,
        Route route,
        int status,
        String outcome,
        long latencyMs,
        @Nullable Long firstContentMs,
        List<AttemptRecord> attempts) {
    public static final String OK = "ok";
    /** The process ended while the call was with a provider. */
    public static final String INTERRUPTED = "interrupted";

    public static final String ID_PREFIX = "call_";

    /** What is not known is empty. */
    public record Caller(
            String keyId, String key, String team, String client, String session, String requestId, String traceId) {}

    /**
     * What answered, or else was last tried or asked for. What is not known is empty.
     *
     * @param cache {@code hit} or {@code miss}, where the reply cache was in play
     * @param rescued whether it was answered after a target had failed or been out of service
     */
    public record Route(
            String dialect,
            boolean stream,
            String model,
            String provider,
            String task,
            String cache,
            boolean rescued) {}

    public Bill bill() {
        return Bill.sum(attempts, AttemptRecord::bill);
    }

    public LocalDate day() {
        return LocalDate.ofInstant(Instant.ofEpochMilli(startedAt), UTC);
    }
}
