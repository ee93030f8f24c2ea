package io.drover.gateway.body;

import io.drover.dialect.codec.MemoryFootprint;
import io.drover.dialect.sse.SseEvent;
import io.drover.gateway.call.Call;
import io.drover.limits.MemoryBudget;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Charges the memory retained from a stream to the call's key. The stream pauses while no memory is available, and
 * fails if that wait times out.
 */
public final class StreamMemoryCharge {
    /**
     * The charge changes in steps of this size, so that a short stream, and most events of a long one, take no lock.
     */
    private static final long STEP_BYTES = 4 * 1024;

    private final Call call;
    private final MemoryFootprint footprint;
    private final MemoryBudget.Hold hold;
    private long chargedBytes;

    private StreamMemoryCharge(Call call, MemoryFootprint footprint, MemoryBudget.Hold hold) {
        this.call = call;
        this.footprint = footprint;
        this.hold = hold;
    }

    /**
     * Returns the same events, each group after its memory has been charged. The result completes once the memory for
     * the stream's ending is reserved too.
     *
     * @param events events that {@code footprint} has already processed
     */
    public static Flux<List<SseEvent>> apply(
            Flux<List<SseEvent>> events, MemoryFootprint footprint, Call call, MemoryBudget replyMemory) {
        StreamMemoryCharge charge = new StreamMemoryCharge(
                call, footprint, replyMemory.open(call.caller().keyId()));
        call.scope().onClose(charge.hold::close);
        return events.concatMap(charge::chargeThenEmit, 0).concatWith(Mono.defer(charge::reserveForEnding));
    }

    private Mono<List<SseEvent>> chargeThenEmit(List<SseEvent> events) {
        long size = footprint.retainedBytes() / STEP_BYTES * STEP_BYTES;
        if (size == chargedBytes) {
            return Mono.just(events);
        }
        long expected = size < chargedBytes ? 0 : footprint.bytesNeededToFinish();
        chargedBytes = size;
        return hold.resize(size, expected, call.scope().eventLoop()).thenReturn(events);
    }

    private Mono<List<SseEvent>> reserveForEnding() {
        long size = (footprint.retainedBytes() + footprint.bytesNeededToFinish()) / STEP_BYTES * STEP_BYTES;
        return size <= chargedBytes
                ? Mono.empty()
                : hold.resize(size, 0, call.scope().eventLoop()).then(Mono.empty());
    }
}
