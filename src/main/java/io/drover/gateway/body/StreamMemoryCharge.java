package io.drover.gateway.body;

import io.drover.dialect.codec.MemoryFootprint;
import io.drover.dialect.sse.SseEvent;
import io.drover.gateway.call.Call;
import io.drover.limits.MemoryBudget;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Charges what is kept of a stream to the call's key. The stream pauses while there is no room, and fails if none comes. */
public final class StreamMemoryCharge {
    /** The charge moves in steps of this size, so that a short stream, and most events of a long one, take no lock. */
    private static final long STEP = 4 * 1024;

    private final Call call;
    private final MemoryFootprint footprint;
    private final MemoryBudget.Hold hold;
    private long charged;

    private StreamMemoryCharge(Call call, MemoryFootprint footprint, MemoryBudget.Hold hold) {
        this.call = call;
        this.footprint = footprint;
        this.hold = hold;
    }

    /** The same events, which {@code footprint} has already seen. They complete once there is room for the ending. */
    public static Flux<List<SseEvent>> charged(
            Flux<List<SseEvent>> events, MemoryFootprint footprint, Call call, MemoryBudget replies) {
        StreamMemoryCharge kept = new StreamMemoryCharge(
                call, footprint, replies.open(call.caller().keyId()));
        call.scope().onClose(kept.hold::close);
        return events.concatMap(kept::afterCharging, 0).concatWith(Mono.defer(kept::roomForEnding));
    }

    private Mono<List<SseEvent>> afterCharging(List<SseEvent> events) {
        long size = footprint.retainedBytes() / STEP * STEP;
        if (size == charged) {
            return Mono.just(events);
        }
        long expected = size < charged ? 0 : footprint.bytesNeededToFinish();
        charged = size;
        return hold.resize(size, expected, call.scope().eventLoop()).thenReturn(events);
    }

    private Mono<List<SseEvent>> roomForEnding() {
        long size = (footprint.retainedBytes() + footprint.bytesNeededToFinish()) / STEP * STEP;
        return size <= charged
                ? Mono.empty()
                : hold.resize(size, 0, call.scope().eventLoop()).then(Mono.empty());
    }
}
