package io.drover.gateway.upstream;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamEventKind;
import io.drover.dialect.sse.SseEvent;
import io.drover.dialect.sse.SseReader;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.Reply;
import io.drover.gateway.call.ReplyTranslator;
import java.util.ArrayList;
import java.util.List;
import reactor.core.publisher.Sinks;
import reactor.util.concurrent.Queues;

/**
 * Reads a stream. It holds the preamble until there is content, so that another target can still take over, and holds
 * the closing events until the terminal one, so that a stream that is cut never looks finished.
 */
final class StreamReplyReader implements ReplyReader {
    /** Pings and comments that are held add nothing, and a provider may send them for minutes. */
    private static final int MOST_HELD_FILLERS = 32;

    private static final int MOST_HELD_EVENTS = 10_000;

    private final ProviderExchange exchange;
    private final Attempt attempt;
    private final ReplyScanner scanner;
    private final AttemptTimeouts timeouts;
    private final Dialect dialect;
    private final boolean hidesUsage;
    private final long maxBytes;
    private final SseReader sse;
    private final Sinks.Many<List<SseEvent>> out = Sinks.unsafe()
            .many()
            .unicast()
            .onBackpressureBuffer(Queues.<List<SseEvent>>unbounded(8).get());
    private final List<SseEvent> held = new ArrayList<>(4);
    private List<SseEvent> due = new ArrayList<>(2);
    private List<SseEvent> ending = List.of();
    private long heldBytes;
    private boolean begun;
    private boolean closing;
    private boolean completing;
    private long demand;
    private boolean paused;

    StreamReplyReader(ProviderExchange exchange, Attempt attempt, ReplyScanner scanner, AttemptTimeouts timeouts) {
        this.exchange = exchange;
        this.attempt = attempt;
        this.scanner = scanner;
        this.timeouts = timeouts;
        this.dialect = attempt.request().dialect();
        this.hidesUsage = attempt.request().hidesUsageEvent();
        this.maxBytes = attempt.call().snapshot().settings().maxReplySize().toBytes();
        this.sse = new SseReader(maxBytes);
    }

    @Override
    public void read(byte[] bytes) {
        if (take(sse.read(bytes))) {
            return;
        }
        regulate();
    }

    @Override
    public void resumed() {
        regulate();
    }

    /** Reads on only while the caller keeps up and there is memory. */
    private void regulate() {
        // An unfinished event's buffer has room to grow, and is copied when the event ends.
        long unfinished = 2L * sse.unfinishedBytes();
        ReplyTranslator translator = attempt.translator();
        boolean hasRoom = exchange.holds(
                unfinished + heldBytes + translator.retainedBytes(), unfinished + translator.bytesNeededToFinish());
        paused = begun && demand <= 0;
        exchange.pause(paused);
        if (begun && (paused || !hasRoom)) {
            timeouts.paused();
        } else if (begun) {
            timeouts.streaming();
        }
    }

    @Override
    public void end() {
        if (take(sse.finish())) {
            return;
        }
        if (!scanner.canEndWithoutTerminalEvent()) {
            throw FailureKind.DROPPED.because("The provider's stream ended before it was complete.");
        }
        complete();
    }

    @Override
    public void abort(CallFailure failure) {
        out.tryEmitError(failure);
    }

    /** Reads on after the attempt has ended, so that the watch alone sees the events. */
    @Override
    public void skim(byte[] bytes) {
        sse.read(bytes).forEach(scanner::onEvent);
    }

    /** Returns whether the stream is complete. */
    private boolean take(List<SseEvent> events) {
        for (SseEvent event : events) {
            StreamEventKind kind = scanner.onEvent(event);
            switch (kind) {
                case CONTENT -> {
                    due.addAll(held);
                    due.add(event);
                    held.clear();
                    heldBytes = 0;
                    closing = false;
                }
                case CLOSING, USAGE -> {
                    closing |= kind == StreamEventKind.CLOSING;
                    if (kind == StreamEventKind.CLOSING || !hidesUsage) {
                        hold(event);
                    }
                }
                case TERMINAL -> {
                    held.add(event);
                    heldBytes += event.raw().length;
                    complete();
                    return true;
                }
                case ERROR -> {
                    attempt.response().setChargeable(begun || !due.isEmpty());
                    if (begun) {
                        emitDue();
                    }
                    throw attempt.target().provider().classifyError(dialect, 200, event.data(), null);
                }
                case PING, FILLER, FRAMING -> inBetween(event, kind);
            }
        }
        if (!due.isEmpty()) {
            emitDue();
            begin();
        }
        return false;
    }

    private void inBetween(SseEvent event, StreamEventKind kind) {
        if (kind == StreamEventKind.PING) {
            timeouts.ping();
        }
        if ((begun || !due.isEmpty()) && !closing && held.isEmpty()) {
            due.add(event);
        } else if (kind == StreamEventKind.FRAMING || held.size() < MOST_HELD_FILLERS) {
            hold(event);
        }
    }

    private void hold(SseEvent event) {
        held.add(event);
        heldBytes += event.raw().length;
        if (heldBytes > maxBytes || held.size() > MOST_HELD_EVENTS) {
            throw FailureKind.BAD_REPLY.because("It sent events without end, and no content.");
        }
    }

    private void complete() {
        scanner.requireAnswer();
        emitDue();
        completing = true;
        ReplyTranslator translator = attempt.translator();
        exchange.finish(heldBytes + translator.retainedBytes() + translator.bytesNeededToFinish(), () -> {
            ending = translator.ending(held);
            attempt.end(null);
            out.tryEmitComplete();
            begin();
        });
    }

    private void emitDue() {
        if (!due.isEmpty()) {
            List<SseEvent> events = attempt.translator().events(due);
            due = new ArrayList<>(2);
            demand--;
            out.tryEmitNext(events);
        }
    }

    private void begin() {
        if (!begun) {
            begun = true;
            attempt.response().setReply(new Reply.Streamed(out.asFlux().doOnRequest(this::requested), () -> ending));
            exchange.ready();
        }
    }

    private void requested(long count) {
        demand += Math.min(count, Integer.MAX_VALUE);
        if (paused && demand > 0 && !completing && !attempt.isEnded()) {
            regulate();
        }
    }
}
