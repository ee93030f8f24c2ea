package io.drover.gateway.body;

import io.drover.config.LiveConfig;
import io.drover.config.Settings;
import io.drover.limits.MemoryBudget;
import io.drover.limits.MemoryBudget.Bounds;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import org.springframework.stereotype.Component;
import org.springframework.util.unit.DataSize;

/** Divides the heap into budgets for request bodies, for replies, and for the trees and copies made in parsing them. */
@Component
public final class HeapBudgets {
    private static final long MB = 1024 * 1024;
    private static final long MAX_SMALL_BODY_BYTES = 256 * 1024;

    /** This is well below the timeouts of clients and proxies, so that the caller receives the 503. */
    private static final Duration MAX_WAIT = Duration.ofSeconds(20);

    private final long heapBytes = Runtime.getRuntime().maxMemory();
    private final LiveConfig config;
    private final MemoryBudget requests = new MemoryBudget(refusalMessage("request"), this::requestBounds);
    private final MemoryBudget replies = new MemoryBudget(refusalMessage("reply"), this::replyBounds);
    private final MemoryBudget parsing = new MemoryBudget(
            "Drover is unpacking as many large requests and replies as its heap allows. Try again shortly.",
            this::parsingBounds);
    private final MemoryBudget admin = new MemoryBudget(
            "Drover is reading too many admin requests. Try again shortly.",
            () -> new Bounds(4 * MB, 4 * MB, 0, 0, waitTimeout()));

    private final MemoryBudget socketHistories = new MemoryBudget(refusalMessage("history"), this::historyBounds);

    HeapBudgets(LiveConfig config, MeterRegistry meters) {
        this.config = config;
        Gauge.builder("drover.request.bytes.in.flight", () -> requests.heldBytes() + admin.heldBytes())
                .description("Request bodies and exports held in memory")
                .register(meters);
        Gauge.builder("drover.reply.bytes.in.flight", replies::heldBytes)
                .description("Replies, batch results and recalled conversations held in memory")
                .register(meters);
        Gauge.builder("drover.websocket.history.bytes", socketHistories::heldBytes)
                .description("Earlier turns that open WebSockets hold in memory")
                .register(meters);
    }

    public MemoryBudget requests() {
        return requests;
    }

    public MemoryBudget replies() {
        return replies;
    }

    /** Returns the budget for the temporary trees and copies that are made of requests and replies. */
    public MemoryBudget parsing() {
        return parsing;
    }

    /** Returns the budget for the bodies of admin requests, which must be readable however much memory callers hold. */
    public MemoryBudget admin() {
        return admin;
    }

    /** Returns the budget for the earlier turns of WebSockets. It is apart, so that idle sockets never delay a call. */
    public MemoryBudget socketHistories() {
        return socketHistories;
    }

    private Bounds historyBounds() {
        long totalBytes = config.current().settings().bytesInFlightLimit() / 4;
        return new Bounds(totalBytes, totalBytes / 2, 0, 0, Duration.ZERO);
    }

    private Bounds requestBounds() {
        Settings settings = config.current().settings();
        return bodyBounds(settings.bytesInFlightLimit(), settings.maxRequestSize(), replies.heldBytes());
    }

    private Bounds replyBounds() {
        Settings settings = config.current().settings();
        return bodyBounds(settings.bytesInFlightLimit(), settings.maxReplySize(), requests.heldBytes());
    }

    /**
     * Computes the bounds for requests or for replies. A key gets half of the limit, or enough for the largest body if
     * that is more. The total grows if that share would leave nothing for other keys, and shrinks if the budgets for
     * requests, replies and parsing together would exceed three quarters of the heap.
     */
    private Bounds bodyBounds(long limit, DataSize maxBodySize, long heldElsewhere) {
        long perKeyBytes = Math.max(limit / 2, maxBodySize.toBytes());
        long availableBytes = heapBytes * 3 / 4 - heldElsewhere - parsing.heldBytes();
        return new Bounds(
                Math.min(Math.max(limit, perKeyBytes + perKeyBytes / 4), availableBytes),
                perKeyBytes,
                Math.max(limit / 8, 4 * MB),
                Math.min(MAX_SMALL_BODY_BYTES, limit / 4),
                waitTimeout());
    }

    /**
     * Parsing stops at two thirds of the heap, before the other budgets do, so that it never prevents a reply that has
     * been paid for from being read.
     */
    private Bounds parsingBounds() {
        long availableBytes = heapBytes * 2 / 3 - requests.heldBytes() - replies.heldBytes();
        return new Bounds(
                Math.min(heapBytes * 9 / 16, availableBytes), heapBytes / 2, heapBytes / 32, MB, waitTimeout());
    }

    private Duration waitTimeout() {
        Duration queueTimeout = config.current().resilience().queueTimeout();
        return queueTimeout.compareTo(MAX_WAIT) < 0 ? queueTimeout : MAX_WAIT;
    }

    private static String refusalMessage(String kind) {
        return "Drover holds as many " + kind
                + " bytes as max-bytes-in-flight allows, for this key or in all. Try again shortly.";
    }
}
