package io.drover.store;

import io.lettuce.core.RedisCommandExecutionException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;

/** Knows why Redis is down, says so once for each outage, and decides when it is tried again. */
final class RedisOutageTracker {
    private static final Logger log = LoggerFactory.getLogger(Redis.class);
    private static final Duration REPEATED_WITHIN = Duration.ofMinutes(2);
    private static final Duration BACK_OFF = Duration.ofMinutes(1);
    private static final String CLUSTER = "It runs in cluster mode, which Drover does not support.";
    private static final Map<String, String> CAUSES = Map.of(
            "CROSSSLOT", CLUSTER,
            "CLUSTERDOWN", CLUSTER,
            "MOVED", CLUSTER,
            "READONLY", "It is a read-only replica; redis-url must name the primary.",
            "OOM", "It has reached its maxmemory.",
            "NOPERM", "Its ACL denies Drover's user a command or a key.",
            "can't run this command", "Its ACL denies Drover's user a command.");

    private volatile String reason = "";
    private @Nullable Long refusedAt;
    private long retryAt = System.nanoTime();

    /** Empty while Redis is up. */
    String reason() {
        return reason;
    }

    synchronized boolean mayRetry() {
        return System.nanoTime() - retryAt >= 0;
    }

    /** The heartbeat sees this fault, so it will also see its end. */
    synchronized void probeFailed(Throwable error) {
        refusedAt = null;
        failed(error);
    }

    /**
     * If Redis refuses a call's script twice while it takes every heartbeat, then each new connection would last only
     * until the next such call. It is left alone for a while instead.
     */
    synchronized void scriptFailed(Throwable error) {
        if (isRefusal(error)) {
            long now = System.nanoTime();
            if (refusedAt != null && now - refusedAt < REPEATED_WITHIN.toNanos()) {
                retryAt = now + BACK_OFF.toNanos();
            }
            refusedAt = now;
        }
        failed(error);
    }

    synchronized void recovered() {
        if (!reason.isEmpty()) {
            log.info("Redis answers again, and limits are shared once more");
        }
        reason = "";
    }

    private void failed(Throwable error) {
        String said = Database.reasonOf(error);
        String explained = CAUSES.entrySet().stream()
                .filter(cause -> isRefusal(error) && said.contains(cause.getKey()))
                .findFirst()
                .map(cause -> cause.getValue() + " " + said)
                .orElse(said);
        if (reason.isEmpty()) {
            log.error(
                    "Redis {}, so this replica goes on with limits of its own: {}",
                    isRefusal(error) ? "refuses Drover's commands" : "does not answer",
                    explained);
        }
        reason = explained;
    }

    private static boolean isRefusal(Throwable error) {
        return NestedExceptionUtils.getMostSpecificCause(error) instanceof RedisCommandExecutionException;
    }
}
