package io.drover.ledger;

import java.io.StringWriter;
import java.time.Instant;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;

/**
 * Logs one line of JSON for each call. The lines are written off the event loops. If standard output is read too
 * slowly, some lines are dropped.
 */
@Component
public final class CallLogger implements AutoCloseable {
    private static final Logger callLog = LoggerFactory.getLogger("drover.calls");
    private static final Logger log = LoggerFactory.getLogger(CallLogger.class);
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .rootValueSeparator(System.lineSeparator())
            .build();
    private static final int MAX_QUEUED_CALLS = 10_000;

    /** Each message to the logger costs a system call, so the lines of a busy replica share one. */
    private static final int MAX_LINES_PER_MESSAGE = 50;

    private final Queue<CallRecord> queue = new ConcurrentLinkedQueue<>();
    private final AtomicInteger queued = new AtomicInteger();
    private final AtomicInteger dropped = new AtomicInteger();

    public void record(CallRecord call) {
        if (queued.get() >= MAX_QUEUED_CALLS) {
            dropped.incrementAndGet();
        } else if (callLog.isInfoEnabled()) {
            queued.incrementAndGet();
            queue.add(call);
        }
    }

    @Scheduled(fixedDelay = 100)
    void flush() {
        for (String lines = takeLines(); !lines.isEmpty(); lines = takeLines()) {
            callLog.info(lines);
        }
        int missed = dropped.getAndSet(0);
        if (missed > 0) {
            log.warn("{} calls have no log line, because standard output is read too slowly", missed);
        }
    }

    @Override
    public void close() {
        flush();
    }

    private String takeLines() {
        StringWriter lines = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), lines)) {
            for (int count = 0; count < MAX_LINES_PER_MESSAGE; count++) {
                CallRecord call = queue.poll();
                if (call == null) {
                    break;
                }
                queued.decrementAndGet();
                write(call, json);
            }
        }
        return lines.toString();
    }

    private static void write(CallRecord call, JsonGenerator json) {
        Bill bill = call.bill();
        json.writeStartObject()
                .writeStringProperty(
                        "time", Instant.ofEpochMilli(call.startedAt()).toString())
                .writeStringProperty("call_id", call.id())
                .writeStringProperty("trace_id", call.caller().traceId())
                .writeStringProperty("request_id", call.caller().requestId())
                .writeStringProperty("key", call.caller().key())
                .writeStringProperty("model", call.route().model())
                .writeStringProperty("provider", call.route().provider())
                .writeBooleanProperty("stream", call.route().stream())
                .writeNumberProperty("status", call.status())
                .writeStringProperty("outcome", call.outcome())
                .writeNumberProperty("latency_ms", call.latencyMs())
                .writeNumberProperty("input_tokens", bill.usage().input())
                .writeNumberProperty("output_tokens", bill.usage().output())
                .writeNumberProperty("cache_read_tokens", bill.usage().cacheRead())
                .writeNumberProperty("cache_write_tokens", bill.usage().totalCacheWrites())
                .writeNumberProperty("cost_usd", bill.usd())
                .writeBooleanProperty("estimated", bill.estimated())
                .writeBooleanProperty("derived_rate", bill.derivedRate())
                .writeArrayPropertyStart("attempts");
        call.attempts()
                .forEach(attempt ->
                        json.writeString(attempt.model() + "@" + attempt.provider() + " " + attempt.outcome()));
        json.writeEndArray();
        if (!call.tool().isEmpty()) {
            json.writeStringProperty("tool", call.tool());
        }
        json.writeEndObject();
    }
}
